"""Tables of pairs and ratings, from files and DataFrames, and back."""
