"""From a passage as it was written to what the parser reads. The stored text is never changed."""
