"""Ways to look at a memory other than a score: explanations, sketches, neighbourhoods and exports."""
