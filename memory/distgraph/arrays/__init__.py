"""The counts of a memory as immutable arrays. They are a cache: the store can always rebuild them."""
