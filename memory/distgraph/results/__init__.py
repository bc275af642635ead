"""What a memory answers. The command line and HTTP give the same fields as JSON. Nothing here is slow to import."""
