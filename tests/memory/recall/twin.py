"""`recall` as `docs/recall.md` states it, in dictionaries and loops.

It shares how words are cut and questions read, and knows no tables or code.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import groupby, pairwise
from math import exp, log, log1p, sqrt

from distgraph.recall.entries import _hashed
from distgraph.recall.terms import CAPITAL, FIGURE, FILLER, INITIAL, STOP, cut, token, with_parts
from distgraph.recall.weights import WEIGHTS as W
from distgraph_ingest.tree import Word, decode
from tests.memory.measures import association_twin


def terms(text):
    return [each.term for each in map(token, cut(text)) if each.term]


def last_term(lemma):
    return "".join(terms(lemma)[-1:])


def capitalised(tokens):
    """The places of the tokens of each name."""
    names, is_open = [], False
    for at, each in enumerate(tokens):
        before = tokens[at - 1].shape if at else None
        if each.shape in (CAPITAL, INITIAL) or (each.shape == FIGURE and before in (CAPITAL, INITIAL)):
            names += [] if is_open else [range(at, at)]
            names[-1], is_open = range(names[-1].start, at + 1), True
        elif each.shape != FILLER and (each.shape, before) != (STOP, INITIAL):
            is_open = False
    return names


@dataclass
class Sentence:
    """`names` and `nouns` map where a run of words starts to its length."""

    words: list
    lemmas: list
    names: dict = field(default_factory=dict)
    nouns: dict = field(default_factory=dict)


@dataclass(eq=False)
class Passage:
    id: str
    position: int
    metadata: dict
    text: str
    sentences: list = field(default_factory=list)
    titles: list = field(default_factory=list)
    links: set = field(default_factory=set)
    subjects: dict = field(default_factory=dict)  # each name, and whether it is surely the subject
    before: "Passage | None" = None
    after: "Passage | None" = None

    def read(self, number, text, tree):
        tokens, tree, parsed = list(map(token, cut(text))), decode(tree), {}
        for word in tree:
            if isinstance(word, Word):
                parsed.setdefault(word.form, word)
        kept = [at for at, each in enumerate(tokens) if each.term]
        lemmas = [
            last_term(parsed[tokens[at].lower].text) if tokens[at].lower in parsed else "" for at in kept
        ]
        sentence = Sentence([tokens[at].term for at in kept], lemmas)
        names = {kept.index(run[0]): sum(at in kept for at in run) for run in capitalised(tokens)}
        sentence.names = {at: size for at, size in names.items() if kept[at] or size > 1}
        is_noun = [
            bool(each.term) and getattr(parsed.get(each.lower), "pos", "") in ("NOUN", "PROPN")
            for each in tokens
        ]
        for noun, run in groupby(range(len(tokens)), is_noun.__getitem__):
            if noun:
                places = list(run)
                sentence.nouns[kept.index(places[0])] = len(places)
        self.sentences.append(sentence)
        shown = {each.lower for each in tokens}
        unseen = [
            last_term(word.text) for form, word in parsed.items() if form not in shown and form.isalnum()
        ]
        self.sentences += [Sentence([term], [""]) for term in unseen if term]
        leaves = association_twin.leaves_of(tree)
        for head, slot, filler in (
            (leaves[a].text, slot, leaves[b].text) for a, slot, b in association_twin.links(tree)
        ):
            if slot in ("not subject", "not object"):
                self.links.add(("not", last_term(head)))
            if slot in ("subject", "object"):
                self.links.add((last_term(head), last_term(filler))[:: -1 if slot == "subject" else 1])
        if not number and not self.speaker and (size := sentence.names.get(0) or sentence.nouns.get(0)):
            is_sure = self.position == 1 and (not self.subjects or (0 in sentence.names and size > 1))
            for name in [sentence.words[:size][:12]] + [[sentence.words[0], sentence.words[size - 1]]] * (
                size > 2
            ):
                self.subjects.setdefault(tuple(name), is_sure)

    def finish(self, titles):
        self.words = Counter(word for sentence in self.sentences + self.titles for word in sentence.words)
        self.length = self.words.total()
        self.counts = self.words + Counter(
            lemma
            for each in self.sentences
            for word, lemma in zip(each.words, each.lemmas, strict=True)
            if lemma not in ("", word)
        )
        self.pairs = {
            (one, two)
            for each in [*self.sentences, *self.titles, Sentence(self.speaker, [""] * len(self.speaker))]
            for firsts, seconds in pairwise(zip(each.words, each.lemmas, strict=True))
            for one in firsts
            for two in seconds
        }
        self.time = datetime.fromisoformat(self.metadata["time"]) if "time" in self.metadata else datetime.min
        self.print = " ".join(
            " ".join([*titles, self.metadata.get("speaker", ""), self.text]).casefold().split()
        ).rstrip(".!")
        self.lot = _hashed(f"{self.position} {self.id}")

    @property
    def speaker(self):
        return terms(self.metadata.get("speaker", ""))


class Twin:
    def __init__(self, memory):
        self.passages, threads = [], defaultdict(list)
        for record in memory._store.records():
            header, last, section = record.header, None, 0
            for stored in (each for part in memory._store.passages(record) for each in part if each.position):
                passage = Passage(header.id, stored.position, json.loads(header.metadata), stored.text)
                headings = [each for each in stored.headings if each != header.title]
                passage.titles = [
                    Sentence(terms(with_parts(each)), [""] * len(terms(with_parts(each))))
                    for each in [header.title or "", *headings]
                ]
                for title, opens in [
                    (header.title or "", last is None),
                    *[(each, stored.headings != last) for each in headings[-1:]],
                ]:
                    if 0 < len(name := tuple(terms(title.partition(" (")[0]))) <= 12:
                        passage.subjects.setdefault(name, opens)
                for number, (_, text, tree) in enumerate(stored.sentences()):
                    passage.read(number, with_parts(text), tree)
                passage.finish([header.title or "", *stored.headings] * (len(stored.text) < 100))
                self.passages.append(passage)
                section += stored.headings != last
                threads[passage.metadata.get("thread", (record.key, section))].append(passage)
                last = stored.headings
        for own in threads.values():
            for one, two in pairwise(sorted(own, key=lambda each: (each.time, each.id, each.position))):
                one.after, two.before = two, one
        self.holders, self.about = defaultdict(set), defaultdict(dict)
        for passage in self.passages:
            runs = [
                each.words[at : at + size][:12]
                for each in passage.sentences
                for marks in (each.names, each.nouns)
                for at, size in marks.items()
            ]
            phrases = [tuple(run) for run in (*runs, *passage.subjects) if len(run) > 1]
            for name in [*phrases, *[(word,) for word in (*passage.counts, *passage.speaker)]]:
                self.holders[name].add(passage)
            for name, is_sure in passage.subjects.items():
                self.about[name][passage] = is_sure
        self.mean_length = max(sum(each.length for each in self.passages), 1) / len(self.passages)

    def rarity(self, holders):
        return log((len(self.passages) + 1) / (holders + 0.5))

    def names_in(self, words, names, nouns, are_marked):
        """(start, end, how surely that is a name), in order and the longest first."""
        reach, capitals = 0, range(0)
        for start in range(len(words)):
            if start in names:
                capitals = range(start, start + (min(names[start], 12) if are_marked else names[start]))
            marked = [
                start + min(marks[start], 12) for marks in (names, nouns) if are_marked and start in marks
            ]
            for end in range(min(start + 12, len(words)), start, -1):
                is_subject = tuple(words[start:end]) in self.about
                if is_subject or end in marked:
                    is_part = range(start, end) != capitals and end <= max(reach, capitals.stop)
                    yield start, end, (W.part if is_part else 1) * (1 if start in capitals else W.plain)
                    reach = max(reach, end * is_subject)

    def ways(self, name, is_a_hop):
        about, holders = self.about.get(name, {}), self.holders.get(name, ())
        others, firsts = max(len(holders) - 1, 1), max(sum(about.values()), 1)
        for passage, is_sure in about.items():
            if (firsts if is_sure else len(about)) <= 200:
                yield (
                    passage,
                    1 / firsts**W.rivals / others ** (W.common * is_a_hop) * (1 if is_sure else W.topic),
                )
        for passage in holders if is_a_hop and len(holders) <= 50 else ():
            yield passage, (1 if len(name) > 1 else W.word) / others**W.crowd

    def recall(self, question, is_allowed=lambda metadata: True):
        """Each active passage's id and position, and its score."""
        found = _Asked(self, question, {each for each in self.passages if is_allowed(each.metadata)}).spread()
        return {(passage.id, passage.position): score for passage, score in found.items()}


def ranked(scores):
    return sorted(scores, key=lambda each: (round(scores[each], 10), each.time, each.lot), reverse=True)


class _Asked:
    def __init__(self, twin, question, allowed):
        self.twin, self.question, self.allowed = twin, question, allowed
        self.rarity = {
            word.term: twin.rarity(max(len(twin.holders[term,]) for term in (word.term, word.lemma)))
            for word in question.words
        }
        weights = [self.rarity[word.term] * word.times**0.7 for word in question.words]
        unknown = len({each.term for each in question.unknown}) * twin.rarity(0)
        self.scale = (1 + W.saturation) / (sum(weights) + unknown or 1)
        self.weights = {
            word: weight * self.scale for word, weight in zip(question.words, weights, strict=True)
        }
        self.speakers = {
            word for word in question.words if any(word.term in each.speaker for each in twin.passages)
        }
        self.nearness = {each: self.near(each.time) for each in twin.passages}
        self.date = W.date * self.scale * twin.rarity(sum(self.nearness.values()))
        capitals = {start: end - start for start, end in question.names}
        ways = [
            (passage, strength * self.named(start, end) * sureness)
            for start, end, strength in twin.names_in(question.terms, capitals, {}, False)
            for passage, sureness in twin.ways(tuple(question.terms[start:end]), False)
            if passage in allowed
        ]
        self.subjects = dict(sorted(ways, key=lambda way: (-way[1], way[0].lot))[:50][::-1])

    def named(self, start, end):
        return min(sum(self.rarity.get(term, 0) for term in self.question.terms[start:end]), 13)

    def near(self, time):
        if not (date := self.question.date) or time == datetime.min:
            return 0
        years = [each.time.year for each in self.twin.passages if each.time != datetime.min]
        fits = [
            day
            for day in range(time.toordinal() - 400, time.toordinal() + 400)
            for own in [datetime.fromordinal(day)]
            if (own.year == date.year if date.year else min(years) <= own.year <= max(years))
            and date.month in (0, own.month)
            and date.day in (0, own.day)
        ]
        gap = min((time.toordinal() - day for day in fits), key=abs, default=1000)
        return round(100 * exp(-max(gap / 7, -gap / 2))) / 100

    def saturated(self, count, passage):
        return count / (
            count + W.saturation * (1 - W.length + W.length * passage.length / self.twin.mean_length)
        )

    def lent(self, word, passage):
        count = max(passage.counts[word.term], passage.counts[word.lemma]) * (
            W.part if word in self.speakers else 1
        )
        return self.weights[word] * self.saturated(count, passage)

    def neighbours(self, passage):
        for side in ("before", "after"):
            other = passage
            for step in range(2):
                if (other := getattr(other, side)) not in self.allowed:
                    break
                yield (
                    other,
                    W.beside if step or side == "after" else W.answer if "?" in other.text else W.before,
                )

    def words(self, passage):
        return [
            max(
                self.lent(word, passage),
                weight
                * self.saturated(word.term in passage.speaker or word.lemma in passage.speaker, passage),
                *(share * self.lent(word, other) for other, share in self.neighbours(passage)),
            )
            for word, weight in self.weights.items()
        ]

    def own(self, passage):
        return {
            word for word in self.weights if {word.term, word.lemma} & {*passage.counts, *passage.speaker}
        }

    def has(self, pairs, pair):
        one, two = (self.question.words[at] for at in pair)
        return any((a, b) in pairs for a in (one.term, one.lemma) for b in (two.term, two.lemma))

    def direct(self, passage):
        score = sum(self.words(passage))
        score += self.date * self.nearness[passage] * (1 if score else 0.25)
        score += W.subject * self.scale * self.subjects.get(passage, 0)
        for asked, held in ((self.question.pairs, passage.pairs), (self.question.links, passage.links)):
            for pair in filter(partial(self.has, held), asked):
                rarity = sum(self.rarity[self.question.words[at].term] for at in pair)
                score += W.pair * self.scale * rarity * self.saturated(1, passage)
        is_said = any(term in passage.speaker for word in self.weights for term in (word.term, word.lemma))
        return (
            score
            * (1 + W.speaker * is_said)
            / (1 + (W.brief * min(self.twin.mean_length / 15, 1) / (passage.length + 1)) ** 2)
        )

    def candidates(self):
        rough = {
            passage: self.date * self.nearness[passage]
            + sum(
                weight
                / len(own)
                * self.saturated(passage.counts[term] + passage.speaker.count(term), passage)
                for word, weight in self.weights.items()
                for own in [{word.term, word.lemma}]
                for term in own
            )
            for passage in self.allowed
        }
        distinct = {}
        for passage in filter(rough.get, ranked(rough)):
            distinct.setdefault(passage.print, passage)
        best = [*list(distinct.values())[:100], *self.subjects]
        return {*best, *(other for passage in best for other, _ in self.neighbours(passage))}

    def pooled(self, scores):
        names = [self.named(*run) for run in self.question.names if run != (0, 1)] + list(
            self.subjects.values()
        )
        focus = 1 if self.speakers else min(max(names, default=0) / 8, 1) ** 2
        focus *= min(max(2 - sum(word.times > 0 for word in self.weights) / 12, 0), 1)
        if not (share := W.likeness * (1 - focus) * min(len(scores) / 100, 1) ** 2):
            return scores
        best, mixed = ranked(scores)[:100], {}
        rows = {
            each: {
                word: log1p(count) * self.twin.rarity(len(self.twin.holders[word,]))
                for word, count in each.words.items()
            }
            for each in best
        }
        sizes = {each: sqrt(association_twin.dot(row, row)) + 1e-9 for each, row in rows.items()}
        for one in best:
            cosines = {
                two: round(association_twin.dot(rows[one], rows[two]) / sizes[one] / sizes[two], 9)
                for two in best
                if two != one
            }
            least = min(sorted(cosines.values())[-5:], default=0)
            near = {two: cosine for two, cosine in cosines.items() if cosine >= least}
            mixed[one] = (1 - share) * scores[one] + share * association_twin.dot(near, scores) / (
                sum(near.values()) + 1e-9
            )
        factor = scores[best[0]] / max(mixed[best[0]], *(1.02 * mixed[each] for each in best[1:]), 0)
        rest = {each: score * (1 - share) for each, score in scores.items()}
        return rest | {each: score * factor for each, score in mixed.items()} | {best[0]: scores[best[0]]}

    def hops(self, seeds, chains):
        ways, asked = [], {word.term for word in self.weights}
        for seed in seeds:
            names = defaultdict(float)
            for sentence in seed.sentences:
                for start, end, strength in self.twin.names_in(
                    sentence.words, sentence.names, sentence.nouns, True
                ):
                    if not asked.issuperset(name := tuple(sentence.words[start:end])):
                        names[name] = max(names[name], strength)
            behind = {each.print for each in chains.get(seed, [seed])[-2:]}
            for name, strength in names.items():
                ways += [
                    (seed, to, own * strength)
                    for to, own in self.twin.ways(name, True)
                    if to in self.allowed and to.print not in behind
                ]
        least = min(sorted(way[2] for way in ways)[-150:], default=0)
        hops = {}
        for seed, to, strength in sorted(ways, key=lambda way: (-way[2], way[1].lot, seeds.index(way[0]))):
            if strength >= least:
                hops.setdefault((seed, to), strength)
        return dict(list(hops.items())[:50])

    def spread(self):
        if not (direct := {passage: self.direct(passage) for passage in self.candidates()}):
            return {}
        direct = self.pooled(direct)
        top, caps = max(direct.values()), {}
        direct = {
            each: score + W.standing * (top - score) * min(self.subjects.get(each, 0) / 8, 1) ** 2
            for each, score in direct.items()
        }
        for link in self.question.links:
            right, wrong = (
                {each for each in direct if self.has(each.links, pair)} for pair in (link, link[::-1])
            )
            for each in wrong - right:
                if rivals := [direct[other] for other in right if self.own(each) <= self.own(other)]:
                    caps[each] = min(caps.get(each, direct[each]), 0.8 * max(rivals))
        direct |= caps
        top = max(direct.values())
        scores, chains, used = {each: direct[each] for each in ranked(direct)[:60]}, {}, []
        for strength in (1, W.further):
            used = [each for each in ranked(scores)[:5] if each not in used]
            sources, paths, flows = dict(scores), {seed: chains.get(seed, [seed]) for seed in used}, {}
            for (seed, to), way in self.hops(used, chains).items():
                covered = map(max, zip(*map(self.words, paths[seed]), strict=True))
                news = sum(max(own - had, 0) for own, had in zip(self.words(to), covered, strict=True))
                flows[seed, to] = round(strength * sources[seed] * way * (W.hop + W.news * news), 10)
            for (seed, to), flow in flows.items():
                own = direct[to] if to in direct else self.direct(to)
                stronger = sum(other > flow for (source, _), other in flows.items() if source is seed)
                lifted, ceiling = (
                    W.kept * own + flow * W.siblings**stronger,
                    max(own, W.ceiling * sources[seed]),
                )
                if lifted > ceiling:
                    lifted = ceiling + 0.03 * sources[seed] * (1 - ceiling / lifted)
                if lifted > max(own, 0.1 * top, scores.get(to, 0)):
                    scores[to], chains[to] = lifted, [*paths[seed], to] if lifted > 1.1 * own else [to]
        return {each: score for each, score in scores.items() if score > 0.1 * top}
