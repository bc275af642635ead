"""One module for each thing that is counted in the trees. `arrays.counting` says how one describes itself."""
