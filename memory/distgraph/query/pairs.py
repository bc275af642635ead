"""Score pairs: read both sides, measure those whose words are known, and report the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from distgraph import budget
from distgraph.errors import CutShortError, InputError, LimitError
from distgraph.measures import Pair, scorer
from distgraph.options import Options, Role
from distgraph.query.cost import pair_cost
from distgraph.query.reading import Reader, Reading
from distgraph.results.scores import Relatedness, from_log
from distgraph_ingest.tree import encode, tag_of

if TYPE_CHECKING:
    from distgraph.arrays.graph import Graph

T = TypeVar("T")

_PORTION = 5000  # pairs of words: enough to share work and keep every core busy
_FEW = 8  # pairs
_UNREAD = Reading((), "", [], 0, [])


class Question(NamedTuple):
    """A pair as it was typed."""

    source: str
    target: str
    role: Role | None = None


class Measured(NamedTuple):
    """The numbers for one pair."""

    log_score: float
    log_activation: float
    distance: int | None
    notes: Sequence[str] = ()
    norms: tuple[float | None, ...] = (None, None, None)  # the percentile, and each side's Zipf frequency


Measuring = Callable[[Sequence[Pair], Options], Sequence[Measured | LimitError]]


def questions(pairs: Iterable[Any], options: Options) -> list[Question]:
    """Take pairs as (source, target), (source, target, role), or mappings with those keys."""
    asked = []
    roles = {options.role}
    for number, pair in enumerate(pairs, 1):
        if isinstance(pair, Mapping) and "source" in pair and "target" in pair:
            pair = pair["source"], pair["target"], pair.get("role")
        if isinstance(pair, str | Mapping) or not hasattr(pair, "__len__") or len(pair) not in (2, 3):
            raise InputError(f"pair {number} must have a source and a target, but is {pair!r:.80}")
        role = (pair[2] if len(pair) == 3 else None) or options.role
        if role not in roles:
            try:
                roles.add(replace(options, role=role).role)
            except InputError as error:
                raise InputError(f"pair {number}: {error}") from error
        asked.append(Question(pair[0], pair[1], role))
    return asked


def measure_pairs(graph: "Graph", pairs: Sequence[Pair], options: Options) -> list[Measured]:
    """Measure pairs on held arrays."""
    from distgraph.measures.activation.formula import arrivals
    from distgraph.query.caveats import caveats

    arrived = arrivals(graph, pairs, options)
    if options.measure == "activation":
        return [Measured(arrival.log_activation, *arrival) for arrival in arrived]
    scores = scorer(options.measure).log_scores(graph, pairs, options)
    notes = (caveats(graph, *pair, options.measure) if _is_more_than_words(pair) else () for pair in pairs)
    found = [
        Measured(score, *arrival, own) for score, arrival, own in zip(scores, arrived, notes, strict=True)
    ]
    if options.percentile:
        from distgraph.query.norms import norms

        for at in sorted(
            range(len(pairs)), key=lambda at: encode(pairs[at].source)
        ):  # one source's share their work
            found[at] = found[at]._replace(norms=norms(graph, pairs[at], scores[at]))
    return found


def _is_more_than_words(pair: Pair) -> bool:
    return bool(
        len(pair.source) + len(pair.target) > 2 or pair.role or tag_of(pair.source) or tag_of(pair.target)
    )


def answer(
    reader: Reader, asked: Sequence[Question], options: Options, measure: Measuring
) -> list[Relatedness]:
    """One result for each question, in order. If the query is cut short, those that have a score keep it."""
    results: list[Relatedness] = []
    waiting: list[tuple[Pair, Relatedness]] = []
    try:
        for number, question in enumerate(asked, 1):
            where = f" of pair {number}" if len(asked) > 1 else ""
            source, target = reader.pair(*question, where)
            budget.spend(pair_cost(source.tree, target.tree, options))
            results.append(_unscored(reader, question, source, target, options))
            if source.tree and target.tree and not results[-1].unknown:
                waiting.append((Pair(source.tree, target.tree, question.role), results[-1]))
        for portion in _portions(waiting, options):
            budget.check()
            for (_, result), measured in zip(
                portion, measure([pair for pair, _ in portion], options), strict=True
            ):
                _record(result, measured)
    except CutShortError as error:
        unread = [
            _unscored(reader, question, _UNREAD, _UNREAD, options) for question in asked[len(results) :]
        ]
        results += unread
        for result in [*(result for _, result in waiting), *unread]:
            if result.score is None:
                result.cut_short = str(error)
    return results


def answer_each(
    reader: Reader, pairs: Sequence[Any], options: Options, measure: Measuring
) -> list[Relatedness | InputError]:
    """The same, but a pair that cannot be used gets its error, and does not fail the others."""

    def checked(pair: Any) -> Question | InputError:
        try:
            question = Question(
                pair[0], pair[1], replace(options, role=pair[2]).role if pair[2] else options.role
            )
            with suppress(CutShortError):  # which `answer` reports
                reader.pair(*question)
        except InputError as error:
            return error
        return question

    asked = list(map(checked, pairs))
    results = iter(answer(reader, [each for each in asked if isinstance(each, Question)], options, measure))
    return [each if isinstance(each, InputError) else next(results) for each in asked]


def _portions(waiting: list[tuple[Pair, T]], options: Options) -> Iterator[list[tuple[Pair, T]]]:
    """Batches to score in turn, so that a time limit loses only the last. Pairs with a side in common share work."""
    if (len(waiting) <= _FEW and options.measure != "walk") or not budget.is_limited():
        yield from [waiting] if waiting else []
        return
    by_source, by_target = defaultdict(list), defaultdict(list)
    for item in waiting:
        by_source[item[0].source].append(item)
        by_target[item[0].target].append(item)
    # One walk can take a second, and serves a whole group.
    size = 1 if options.measure == "walk" else _PORTION
    portion: list[tuple[Pair, T]] = []
    cost = 0
    for group in min(by_source, by_target, key=len).values():
        portion += group
        cost += sum(pair_cost(pair.source, pair.target, options) for pair, _ in group)
        if cost >= size:
            yield portion
            portion, cost = [], 0
    if portion:
        yield portion


def _record(result: Relatedness, measured: Measured | LimitError) -> None:
    if isinstance(measured, LimitError):
        result.cut_short = str(measured)
    else:
        result.score, result.log_score = from_log(measured.log_score), round(measured.log_score, 11) + 0.0
        result.activation, result.distance = from_log(measured.log_activation), measured.distance
        result.notes += measured.notes
        result.percentile, result.source_zipf, result.target_zipf = measured.norms


def _unscored(
    reader: Reader, question: Question, source: Reading, target: Reading, options: Options
) -> Relatedness:
    suggestions = {word: reader.suggestions(word) for word in source.unknown + target.unknown}
    return Relatedness(
        source=question.source,
        target=question.target,
        measure=options.measure,
        role=question.role,
        score=None,
        log_score=None,
        activation=None,
        distance=None,
        unknown=list(suggestions),
        suggestions=suggestions,
        source_count=source.occurrences,
        target_count=target.occurrences,
        source_reading=source.text,
        target_reading=target.text,
        cut_short=None,
        notes=list(dict.fromkeys(source.notes + target.notes)),
    )
