"""A semantic memory."""
