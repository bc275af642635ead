"""Cut documents into tasks, run those here or in other processes, and hand the results on in order."""
