"""Change what a store holds."""
