"""Find the passages that answer a question. `answering` is the way in, and `spreading` holds the method."""
