"""The dissertation's experiments, run through the public library. See `python -m studies --help`."""
