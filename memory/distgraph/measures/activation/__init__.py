"""`activation`. `formula` turns phrases into routes between words, and `search` sums the paths of each."""
