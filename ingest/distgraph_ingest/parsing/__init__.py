"""Run a parser on prose, in this process."""
