"""`association`: relatedness for natural text. `docs/association.md` has the method.

Counts give `profiles`, and those give the `cues` and `roles` that `terms` weighs and `formula` sums. `parts` splits a
score up again, and `shortlist` finds the words worth scoring.
"""

from distgraph.measures.association.formula import log_scores
from distgraph.measures.association.shortlist import log_bounds

__all__ = ["log_bounds", "log_scores"]
