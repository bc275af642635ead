"""From files, folders and strings to documents and their passages. Nothing here is parsed."""
