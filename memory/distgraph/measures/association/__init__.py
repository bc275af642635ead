"""`association`: relatedness for natural text. `docs/association.md` has the method.

`phrases` takes a pair apart into words and terms, whose counts `vocabulary` holds. `profiles` and `roles` turn those
into `facts`, which `formula` weighs by the `constants`, and `scoring` makes a score. `parts` splits a score up again,
`many` scores one source against many words, and `shortlist` finds those worth scoring, both by `spreading`.
"""

from distgraph.measures.association.scoring import log_scores
from distgraph.measures.association.shortlist import log_bounds

__all__ = ["log_bounds", "log_scores"]
