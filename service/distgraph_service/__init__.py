"""The front doors: HTTP API, explorer page and command line."""
