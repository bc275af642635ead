"""One module for each thing that is counted in the trees."""
