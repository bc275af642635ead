"""From a dependency parse, whoever made it, to a binary tree over content words."""
