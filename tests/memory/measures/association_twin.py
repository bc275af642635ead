"""`association` as `docs/association.md` states it, in dictionaries and loops."""

from collections import Counter, defaultdict
from functools import cache
from math import log, log1p, prod, sqrt
from statistics import fmean

from distgraph.arrays.tables.links import PREPOSITIONS
from distgraph.measures.association.constants import CONSTANTS as C
from distgraph_ingest.tree import Word, bracketed

SLOTS = {
    "agent": ["subject"],
    "patient": ["object"],
    "instrument": ["with"],
    "location": ["inside", "outside", "near", "under", "beside", "behind"],
    "recipient": ["recipient", "to"],
    "time": ["time", "during", "before", "after", "until", "since"],
    "modifier": ["modifier", "predicate"],
}
SHARED = ("in", "at", "on")


def leaves_of(tree):
    return [leaf for leaf in tree if isinstance(leaf, Word)]


def company(paragraphs):
    counts = Counter()
    for trees in paragraphs:
        run = [leaf.text for tree in trees for leaf in leaves_of(tree)]
        counts.update((a, b) for i, a in enumerate(run) for j, b in enumerate(run) if abs(i - j) <= C.window)
    return counts


def uses(term, tree):
    """The places of the words of each constituent that is this term."""
    found, stack, place = [], [], 0
    for symbol in tree:
        if isinstance(symbol, Word):
            stack.append((symbol.text, range(place, place := place + 1)))
        else:
            (right, late), (left, early) = stack.pop(), stack.pop()
            stack.append((f"({left} {right})", range(early.start, late.stop)))
        if stack[-1][0] == bracketed(term) and (len(term) > 1 or symbol.pos == term[0].pos):
            found.append(stack[-1][1])
    return found


def both_ends(link):
    """A link's own end, other end and side, from the head and from the filler."""
    head, slot, filler = link
    return (head, filler, (slot, False)), (filler, head, (slot, slot != "conjunct"))


def links(tree):
    """(head, slot, filler) for one sentence. Words are given by their places."""
    leaves, stack, above = [], [], {}
    for symbol in tree:
        if isinstance(symbol, Word):
            stack.append(len(leaves))
            leaves.append(symbol)
        else:
            right, left = stack.pop(), stack.pop()
            head, dependent = (right, left) if symbol.head_is_right else (left, right)
            stack.append(head)
            if symbol.relation:
                named = symbol.relation == "preposition" and leaves[dependent].text in PREPOSITIONS
                above[dependent] = head, leaves[dependent].text if named else str(symbol.relation)

    def is_negated(place):
        if (place, "negation") in above.values():
            return True
        head, slot = above.get(place, (None, None))
        return head is not None and (leaves[head].pos == "ADP" or slot == "infinitive") and is_negated(head)

    stated = {}
    for place, link in above.items():
        while link and leaves[link[0]].pos == "ADP":
            link = above.get(link[0]) if link[1] in ("complement", "preposition", *PREPOSITIONS) else None
        if link and leaves[place].pos != "ADP" and link[1] != "negation":
            stated[place] = link

    def filler(head, slot):
        return max((place for place, link in stated.items() if link == (head, slot)), default=None)

    def is_joined_noun(place):
        return place in stated and stated[place][1] == "conjunct" and leaves[place].pos != "VERB"

    found = [(head, slot, place) for place, (head, slot) in stated.items()]
    for place, (head, slot) in stated.items():
        if is_joined_noun(place):
            first = head
            while is_joined_noun(first):
                first = stated[first][0]
            if first in stated and stated[first][1] != "conjunct":
                found.append((*stated[first], place))
        uses = leaves[head].text == "use"
        leans = slot == "infinitive" or (uses and slot != "conjunct")
        if leaves[place].pos == "VERB" and leans and filler(place, "subject") is None:
            subject, thing = filler(head, "subject"), filler(head, "object")
            if subject is not None and (uses or thing is None):
                found.append((place, "subject", subject))
            if uses and thing is not None:
                found.append((place, "with", thing))
    denied = [is_negated(b) or (is_negated(a) and leaves[a].pos == "VERB") for a, _, b in found]
    found = [(b, slot[:-3], a) if slot.endswith("-of") else (a, slot, b) for a, slot, b in found]
    return [
        (a, "not " * (is_denied and slot != "conjunct") + slot, b)
        for (a, slot, b), is_denied in zip(found, denied, strict=True)
    ]


def dot(a, b):
    return sum(value * b.get(key, 0) for key, value in a.items())


def over(a, b):
    return a / b if b else 0


def surprise(seen, expected):
    return log1p(seen / (expected + 1))


def alike(cosine, breadths):
    return over(cosine**2, cosine + C.chance * breadths) ** C.power


def both(main, scene, exponent):
    return main**exponent * (scene + C.floor * main) ** (1 - exponent)


class Twin:
    """A word is its text. A term is its tree, once `add_term` has counted it."""

    def __init__(self, paragraphs):
        self.trees = [tree for paragraph in paragraphs for tree in paragraph]
        leaves = [leaf for tree in self.trees for leaf in leaves_of(tree)]
        self.count, self.tokens = Counter(leaf.text for leaf in leaves), len(leaves)
        self.words = list(self.count)
        self.as_verb = Counter(leaf.text for leaf in leaves if leaf.pos == "VERB")
        self.near = company(paragraphs)
        self.links = Counter(
            (own[head].text, slot, own[filler].text)
            for tree in self.trees
            for own in [leaves_of(tree)]
            for head, slot, filler in links(tree)
        )
        self.rows = {"topic": defaultdict(Counter), "kind": defaultdict(Counter)}
        self.sides, self.at_side = Counter(), Counter()
        for (word, other), count in self.near.items():
            self.rows["topic"][word][other] = count
        for link, count in self.links.items():
            for word, other, side in both_ends(link):
                self.rows["kind"][word][other, side] += count
                self.sides[side] += count
                self.at_side[word, side] += count
        self.smoothed = sum(count**C.smoothing for count in self.count.values())
        self.unit, self.role_counts = cache(self.unit), cache(self.role_counts)

    def add_term(self, term):
        """Returns its share against its words."""
        for tree in self.trees if term not in self.count else ():
            leaves = leaves_of(tree)
            for span in uses(term, tree):
                self.count[term] += 1
                self.as_verb[term] += any(leaves[place].pos == "VERB" for place in span)
                near = leaves[: span.start][-C.window :] + leaves[span.stop :][: C.window]
                self.rows["topic"][term].update(leaf.text for leaf in near)
                for own, other, side in (end for link in links(tree) for end in both_ends(link)):
                    if own in span and other not in span:
                        self.rows["kind"][term][leaves[other].text, side] += 1
        return max(1 - over(C.term, self.count[term]), 0) if self.count[term] else 0

    def chances(self, space, context):
        """A context's chance within its slot, and among all contexts."""
        if space == "topic":
            return (self.count[context] ** C.smoothing / self.smoothed,) * 2
        partner, (slot, is_filler) = context
        count = self.at_side[partner, (slot, not is_filler and slot != "conjunct")]
        return count / self.sides[slot, is_filler], count / self.sides.total()

    def unit(self, space, word):
        row, profile = self.rows[space][word], {}
        for context, count in row.items():
            total = sum(n for other, n in row.items() if space == "topic" or other[1] == context[1])
            profile[context] = log1p(count) * max(
                0, log(count / total / self.chances(space, context)[0]) - C.shift
            )
        length = sqrt(dot(profile, profile))
        return {context: over(weight, length) for context, weight in profile.items()}

    def breadth(self, space, word):
        return sum(weight * sqrt(self.chances(space, c)[1]) for c, weight in self.unit(space, word).items())

    def like(self, space, word, others):
        """`others` has a weight for each."""
        cosines = {other: dot(self.unit(space, word), self.unit(space, other)) for other in others}
        breadths = {other: self.breadth(space, word) * self.breadth(space, other) for other in others}
        return alike(dot(others, cosines), dot(others, breadths))

    def cue(self, space, a, b):
        fewer = min(self.count[a], self.count[b])
        rarity = (
            fewer**2
            / (fewer**2 + C.few**2)
            * prod(1 + self.count[each] / C.few for each in (a, b)) ** -C.discount
        )
        return rarity * self.like(space, a, {b: 1})

    def nearness(self, a, b):
        rows = self.rows["topic"]
        return C.nearness * surprise(
            rows[a][b] or rows[b][a], rows[a].total() * rows[b].total() / self.near.total()
        )

    def likeness(self, a, b):
        verbs = self.as_verb[a] / self.count[a] * self.as_verb[b] / self.count[b]
        return (1 - verbs) * self.cue("topic", a, b) + (C.kind + C.verb * verbs) * self.cue("kind", a, b)

    def strength(self, source, target):
        """Between two lists of words."""
        if min(len(source), len(target)) == 1:
            cues = [self.likeness(a, b) for a in source for b in target]
            return fmean(cues, [1 + (C.last - 1) * over(at, len(cues) - 1) for at in range(len(cues))])
        aligned, crossed, weights = [], [], []
        for i, a in enumerate(source):
            for j, b in enumerate(target):
                gap = abs(i / (len(source) - 1) - j / (len(target) - 1))
                weights.append(round(max(0, 1 - gap * (min(len(source), len(target)) - 1)), 12))
                aligned.append(2 * C.half if a == b else self.likeness(a, b))
                crossed.append(2 * C.half if a == b else self.likeness(a, b) + self.nearness(a, b))
        return both(fmean(aligned, weights), fmean(crossed, [1 - weight for weight in weights]), 1 / 2)

    def claim(self, role, slot, filler):
        """How much of a link belongs to a role."""
        if role not in ("location", "time") or slot not in SHARED:
            return slot in SLOTS[role]
        timely, shared = (
            sum(self.at_side[filler, (own, True)] for own in slots) for slots in (SLOTS["time"], SHARED)
        )
        all_timely, all_shared = (
            sum(self.sides[own, True] for own in slots) for slots in (SLOTS["time"], SHARED)
        )
        lifted = timely * (all_shared + 1) / (all_timely + 1)
        time = (lifted + 1) / (lifted + shared + 2)
        return time if role == "time" else 1 - time

    def role_counts(self, role):
        """(head, filler) counts, and the totals of heads and of fillers."""
        pairs, heads, fillers = Counter(), Counter(), Counter()
        for (head, slot, filler), count in self.links.items():
            if claim := self.claim(role, slot, filler):
                pairs[head, filler] += count * claim
                fillers[filler] += count * claim
                heads[head] += count
        return pairs, heads, fillers

    def fillers(self, role, head):
        found = Counter()
        for (filler, (slot, is_filler)), count in self.rows["kind"][head].items():
            found[filler] += 0 if is_filler else count * self.claim(role, slot, filler)
        return +found

    def exemplars(self, counts, anywhere):
        weights = {}
        for word, count in counts.items():
            lift = count / sum(counts.values()) / (anywhere[word] / anywhere.total())
            weights[word] = log1p(count) * sqrt(round(log(max(lift, 1)), 9))
        least = min(sorted(weights.values())[-C.exemplars :], default=0)
        kept = {word: weight for word, weight in weights.items() if weight >= least and weight}
        return {word: weight / sum(kept.values()) for word, weight in kept.items()}

    def filled(self, role, head, target):
        """The cues `seen` and `like-fillers`."""
        own, anywhere = self.fillers(role, head), self.role_counts(role)[2]
        seen = surprise(own[target], over(own.total() * anywhere[target], anywhere.total()))
        return C.seen * seen, C.fillers * self.like("kind", target, self.exemplars(own, anywhere))

    def role_strength(self, role, head, others, target):
        def context(word):
            return self.like("topic", word, {target: 1}) + self.nearness(word, target)

        pairs, heads, fillers = self.role_counts(role)
        seen, like_fillers = self.filled(role, head, target)
        own = [head] if isinstance(head, str) else [leaf.text for leaf in leaves_of(head)]
        if role in ("instrument", "location"):
            fit = seen + C.adjunct * context(head)
        else:
            usual = self.exemplars(
                {a: n for (a, b), n in pairs.items() if b == target and a not in own}, heads
            )
            prone = (over(fillers[target] * self.tokens, fillers.total()) + 1) / (self.count[target] + 1)
            fit = (seen + like_fillers + C.heads * self.like("kind", head, usual)) * prone**C.prone
        here = C.floor + seen + like_fillers
        fit *= here / (here + sum(self.filled("agent" if role == "patient" else "patient", head, target)))
        return both(fit, fmean(map(context, others)), C.head) if others else fit

    def with_paths(self, strength, there, back, role=None, head=None, target=None):
        """The strength in a small memory, given the activation between the two sides each way."""
        small, gate = max(1 - len(self.words) / C.large, 0), 1
        if role:
            here = self.fillers(role, head)[target]
            opposed = self.fillers("agent" if role == "patient" else "patient", head)[target]
            known = here / max(here + opposed, 1) + min(self.role_counts(role)[2][target], 1)
            gate = max(known / 2, C.floor)
        return (1 - small) * strength + small * C.path * gate * sqrt(there * back) ** (1 / C.root)


def score(strength):
    return strength**2 / (strength**2 + C.half**2)
