"""From the words that a user typed to an answer."""
