"""`walk` and `similarity`, which move activation over every edge and so cost more than a path search."""
