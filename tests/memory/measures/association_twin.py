"""`association` as `docs/association.md` states it, in dictionaries and loops."""

from collections import Counter, defaultdict
from functools import cache
from math import log, log1p, sqrt

from distgraph.arrays.tables.links import PREPOSITIONS
from distgraph_ingest.tree import Word

NEARNESS = [6, 8, 6, 4, 3, 3, 2, 2, 2, 1, 1, 1, 1]
SLOTS = {
    "agent": ["subject"],
    "patient": ["object"],
    "instrument": ["with"],
    "location": ["inside", "outside", "near", "under", "beside", "behind"],
    "recipient": ["recipient", "to"],
    "time": ["time", "during", "before", "after", "until", "since"],
    "modifier": ["modifier", "predicate"],
}


def company(paragraphs):
    counts = Counter()
    for trees in paragraphs:
        run = [
            (number, leaf.text)
            for number, tree in enumerate(trees)
            for leaf in tree
            if isinstance(leaf, Word)
        ]
        for i, (sentence, word) in enumerate(run):
            for j, (other_sentence, other) in enumerate(run):
                if abs(i - j) < len(NEARNESS):
                    counts[word, other] += NEARNESS[abs(i - j)] if sentence == other_sentence else 1
    return counts


def links(tree):
    """(head, slot, filler) for one sentence."""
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
        (leaves[a].text, "not " * (is_denied and slot != "conjunct") + slot, leaves[b].text)
        for (a, slot, b), is_denied in zip(found, denied, strict=True)
    ]


def dot(a, b):
    return sum(value * b.get(key, 0) for key, value in a.items())


def over(a, b):
    return a / b if b else 0


def surprise(seen, expected):
    return log1p(3 * seen / (expected + 1))


def place_weights(count):
    weights = [1 + 0.25 * over(place, count - 1) for place in range(count)]
    return [weight / sum(weights) for weight in weights]


class Twin:
    def __init__(self, paragraphs):
        trees = [tree for paragraph in paragraphs for tree in paragraph]
        leaves = [leaf for tree in trees for leaf in tree if isinstance(leaf, Word)]
        self.count, self.tokens = Counter(leaf.text for leaf in leaves), len(leaves)
        self.as_verb = Counter(leaf.text for leaf in leaves if leaf.pos == "VERB")
        self.near = company(paragraphs)
        self.links = Counter(link for tree in trees for link in links(tree))

        self.rows = {"topic": defaultdict(Counter), "kind": defaultdict(Counter)}
        sides = Counter()
        for (word, other), count in self.near.items():
            self.rows["topic"][word][other] = count
        for (head, slot, filler), count in self.links.items():
            for word, other, side in (
                (head, filler, (slot, False)),
                (filler, head, (slot, slot != "conjunct")),
            ):
                self.rows["kind"][word][other, side] += count
                sides[side] += count
        smoothed = sum(count**0.84 for count in self.count.values())
        self.chance = {
            "topic": lambda word: self.count[word] ** 0.84 / smoothed,
            "kind": lambda context: self.count[context[0]] / self.tokens * sides[context[1]] / sides.total(),
        }
        self.profile, self.role_counts = cache(self.profile), cache(self.role_counts)

    def profile(self, space, word):
        row = self.rows[space][word]
        return {c: max(0, log(count / row.total() / self.chance[space](c)) - 1) for c, count in row.items()}

    def unit(self, space, word):
        profile = self.profile(space, word)
        length = sqrt(dot(profile, profile))
        return {context: over(weight, length) for context, weight in profile.items()}

    def cosine(self, space, a, b):
        return dot(self.unit(space, a), self.unit(space, b))

    def breadth(self, word):
        return sum(weight * sqrt(self.chance["topic"](c)) for c, weight in self.unit("topic", word).items())

    def rarity(self, a, b):
        fewer = min(self.count[a], self.count[b])
        return (1e-5 * self.tokens / fewer) ** 0.4 * fewer / (fewer + 0.003 * sqrt(self.tokens))

    def topic(self, a, b):
        overlap = over(self.cosine("topic", a, b), (self.breadth(a) * self.breadth(b)) ** 2)
        return log1p(0.06 * self.rarity(a, b) * overlap)

    def kind(self, a, b):
        return log1p(100 * self.rarity(a, b) * self.cosine("kind", a, b))

    def nearness(self, a, b):
        return surprise(self.near[a, b], 20 * self.count[a] * self.count[b] / self.tokens)

    def link(self, a, b):
        seen = sum(count for (other, _), count in self.rows["kind"][a].items() if other == b)
        return surprise(seen, 2 * self.count[a] * self.count[b] / self.tokens)

    def strength(self, source, target):
        """Between two lists of words."""
        total, aligned, crossed = 0, [], []
        for i, (a, alpha) in enumerate(zip(source, place_weights(len(source)), strict=True)):
            for j, (b, beta) in enumerate(zip(target, place_weights(len(target)), strict=True)):
                verbs = self.as_verb[a] / self.count[a] * self.as_verb[b] / self.count[b]
                topic, kind = self.topic(a, b), self.kind(a, b)
                total += alpha * beta * ((1 - verbs) * (topic + kind) + verbs * 3.5 * kind)
                gap = abs(over(i, len(source) - 1) - over(j, len(target) - 1))
                same = max(0, 1 - gap * (min(len(source), len(target)) - 1))
                aligned.append((alpha * beta * same, topic + 3.6 * kind))
                crossed.append((alpha * beta * (1 - same), 1.5 * kind + 0.7 * self.link(a, b)))
        if min(len(source), len(target)) == 1:
            return total
        return sum(sum(w * v for w, v in part) / sum(w for w, _ in part) for part in (aligned, crossed)) / 2

    def role_counts(self, role):
        """(head, filler) counts, and the totals of heads and of fillers."""
        timely, shared = Counter(), Counter()
        for (_, slot, filler), count in self.links.items():
            timely[filler] += count * (slot in SLOTS["time"])
            shared[filler] += count * (slot in ("in", "at", "on"))
        pairs, heads, fillers = Counter(), Counter(), Counter()
        for (head, slot, filler), count in self.links.items():
            time = (timely[filler] + 0.1) / (timely[filler] + 0.1 + shared[filler] / 5 + 0.01)
            claim = {"time": time, "location": 1 - time}.get(role) if slot in ("in", "at", "on") else None
            if claim or slot in SLOTS[role]:
                pairs[head, filler] += count * (claim or 1)
                fillers[filler] += count * (claim or 1)
                heads[head] += count
        return pairs, heads, fillers

    def seen(self, role, head, target):
        pairs, _, fillers = self.role_counts(role)
        filled = sum(count for (other, _), count in pairs.items() if other == head)
        return surprise(pairs[head, target], over(filled * fillers[target], fillers.total()))

    def exemplars(self, counts, anywhere):
        weights = {}
        for word, count in counts.items():
            lift = count / sum(counts.values()) / (anywhere[word] / anywhere.total())
            weights[word] = log1p(count) * sqrt(round(log(max(lift, 1)), 9))
        least = min(sorted(weights.values())[-20:], default=0)
        kept = {word: weight for word, weight in weights.items() if weight >= least and weight}
        return {word: weight / sum(kept.values()) for word, weight in kept.items()}

    def like_fillers(self, role, head, target):
        pairs, _, fillers = self.role_counts(role)
        usual = Counter()
        for word, weight in self.exemplars(
            {b: n for (a, b), n in pairs.items() if a == head}, fillers
        ).items():
            usual.update({context: weight * value for context, value in self.unit("kind", word).items()})
        return log1p(10 * over(dot(usual, self.unit("kind", target)), sqrt(dot(usual, usual))))

    def like_heads(self, role, head, target):
        pairs, heads, _ = self.role_counts(role)
        usual = self.exemplars({a: n for (a, b), n in pairs.items() if b == target and a != head}, heads)
        lifts = {w: over(self.cosine("topic", head, w), self.breadth(head) * self.breadth(w)) for w in usual}
        return log1p(0.25 * dot(usual, lifts))

    def role_strength(self, role, head, others, target):
        seen, like, topic = (
            self.seen(role, head, target),
            self.like_fillers(role, head, target),
            self.topic(head, target),
        )
        if role in ("instrument", "location"):
            fit = 1.5 * seen + 0.3 * like**2 + 0.9 * topic + 0.3 * self.nearness(head, target)
        else:
            fit = 0.8 * seen + 1.8 * like + 0.3 * topic + 4.5 * self.like_heads(role, head, target)
            fillers = self.role_counts(role)[2]
            fit *= ((fillers[target] * self.tokens / fillers.total() + 1) / (self.count[target] + 1)) ** 0.1
        fit /= 1 + 0.25 * self.seen("agent" if role == "patient" else "patient", head, target)
        if not others:
            return fit
        scene = 0.05 * fit
        for word, weight in zip(others, place_weights(len(others)), strict=True):
            ties = self.topic(word, target) + 0.6 * self.nearness(word, target)
            scene += weight * ties / (1 + 0.15 * self.kind(word, target))
        patient_like = self.like_fillers("patient", head, target) if role == "instrument" else 0
        exponent = 0.2 if role in ("instrument", "location") else 0.3
        return fit**exponent * scene ** (1 - exponent) / (1 + 3 * patient_like**4)
