"""The same analyses as spaCy's `en_core_web_sm` gives, from the same weights, in much less time."""
