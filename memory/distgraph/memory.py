"""`Memory`: the library's one door. The command line and HTTP only wrap it."""

import logging
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TextIO, Unpack, cast, overload

from distgraph.changes import Head
from distgraph.errors import InputError, NotFoundError, ReadOnlyError
from distgraph.follower import Follower
from distgraph.options import (
    DEFAULT_MEASURE,
    PARTS_OF_SPEECH,
    Options,
    OptionValues,
    Weights,
    check_choice,
    check_range,
    read_options,
)
from distgraph.query.pairs import answer, measure_pairs, questions
from distgraph.query.reading import Reader
from distgraph.results.documents import Outcome, ParsedSentence, Stats, StoredDocument
from distgraph.results.explanations import Explanation
from distgraph.results.notebook import Results
from distgraph.results.scores import Evaluation, Relatedness, RelatedWord
from distgraph.results.words import Activated, KnownWord, Neighbourhood, Sketch
from distgraph.settings import check_settings
from distgraph.stores import open_store
from distgraph.stores.base import missing
from distgraph.tabular.scoring import score_frame
from distgraph.writing.writer import Writer
from distgraph_ingest.document import Document
from distgraph_ingest.parsing.parsers import ParserChoice, parse_text
from distgraph_ingest.reading.sources import ReadOptions, read_paths, text_document, tree_document
from distgraph_ingest.tree import bracketed, decode

if TYPE_CHECKING:
    import networkx
    from pandas import DataFrame
    from scipy.sparse import csr_array

    from distgraph.arrays.graph import Graph

MAX_LIMIT = 10_000

_log = logging.getLogger("distgraph")

Location = str | os.PathLike[str]


class Memory:
    """A semantic memory. One may be shared between threads, and its store between processes.

    `db` is a file, a Neo4j address, or ":memory:" for one that lasts until it is closed; by default it is
    `DISTGRAPH_DB`, or else `distgraph.db`. Nothing is created until something is learned. `name` picks one of
    several memories on a Neo4j server, and `pull` answers from there without holding the graph. Any other
    keyword is one of the `Settings`. What a user should know of an ingest goes to `notify`.

    >>> with Memory(":memory:") as memory:
    ...     _ = memory.add_trees(["(chef ((slice bread) (with knife)))"])
    ...     memory.relatedness("bread", "knife").distance
    4
    """

    def __init__(
        self,
        db: Location | None = None,
        *,
        name: str | None = None,
        pull: bool = False,
        read_only: bool = False,
        parser: str = "spacy",
        model: str | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        notify: Callable[[str], None] = _log.warning,
        **settings: Any,
    ) -> None:
        check_settings(settings)
        db = db or os.environ.get("DISTGRAPH_DB") or "distgraph.db"
        self._discard: Callable[[], object] = lambda: None
        if db == ":memory:":
            folder = tempfile.mkdtemp(prefix="distgraph-")
            self._discard = weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            db = f"{folder}/distgraph.db"
        self._store = open_store(db, name)
        if pull and "://" not in self._store.address:
            raise InputError(
                "pull needs a Neo4j address; a file's arrays are mapped, and only read when used"
            )
        self.pull, self.read_only = pull, read_only
        self._settings, self._notify = settings, notify
        self._parser = ParserChoice(parser, model)
        self._follower = Follower(self._store)
        self._writer = Writer(
            self._store, self._follower, settings, self._parser, workers, scheduler, notify, not pull
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Memory({self.address!r})"

    @property
    def address(self) -> str:
        """Where the memory is, without credentials."""
        return self._store.address

    def close(self) -> None:
        """Release connections and arrays. Everything learned is already stored."""
        self._follower.close()
        self._store.close()
        self._discard()

    # Learning and forgetting

    def create(self) -> None:
        """Start an empty memory, unless there is one. Learning anything does this by itself."""
        self._writable().create()

    def add(self, text: str, id: str | None = None, *, format: str = "prose") -> Outcome:
        """Learn a text. The same id again replaces it; with no id, each call is a new document."""
        return self.add_documents([text_document(text, id, format)])[0]

    def add_trees(self, trees: Iterable[str], id: str | None = None) -> Outcome:
        """Learn bracketed trees, such as `(chef (slice bread))`, as one document. No parser is needed."""
        return self.add_documents([tree_document(trees, id)])[0]

    def ingest(self, *paths: Location, progress: bool = False, **reading: Any) -> Results[Outcome]:
        """Learn files and folders. Keywords: `format`, `encoding`, `text_column`, `id_column` and `id`."""
        documents = read_paths([os.fspath(path) for path in paths], ReadOptions(**reading), self._notify)
        return self.add_documents(documents, progress=progress)

    def add_documents(self, documents: Iterable[Document], *, progress: bool = False) -> Results[Outcome]:
        """Learn many documents, far faster than one by one. Each counts whole or not at all."""
        return Results(self._writable().learn(documents, progress))

    def forget(self, id: str, *ids: str) -> None:
        """Remove documents, exactly as if they had never been learned. If one is not there, none is removed."""
        self._writable().forget([id, *ids], self._head())

    def copy(self, destination: "Memory") -> Results[Outcome]:
        """Copy every document into an empty memory, with no parsing."""
        return Results(destination._writable().copy_from(self._store, self._head()))

    # What is stored

    def documents(self, offset: int = 0, limit: int | None = None) -> Results[StoredDocument]:
        """The documents, in order of id."""
        self._head()
        return Results(self._store.documents(offset, limit))

    def document(self, id: str) -> StoredDocument:
        """One document."""
        self._head()
        if found := self._store.find([id]):
            return found[id]
        raise missing([id])

    def sentences(self, id: str) -> Iterator[ParsedSentence]:
        """A document's sentences and their trees."""
        self._head()
        for part in self._store.sentences(id):
            yield from (ParsedSentence(sentence.text, bracketed(decode(sentence.tree))) for sentence in part)

    def stats(self) -> Stats:
        """The memory's size, settings and fingerprint."""
        from distgraph.views.stats import stats

        return stats(self._graph("stats"), self._store.documents())

    def parse(self, text: str) -> Results[ParsedSentence]:
        """The trees that would be learned from a text. Nothing is stored."""
        sentences = parse_text(text, self._parser)
        return Results(
            ParsedSentence(sentence.text, bracketed(decode(sentence.tree))) for sentence in sentences
        )

    # Questions

    def relatedness(self, source: str, target: str, **options: Unpack[OptionValues]) -> Relatedness:
        """How related a target is to a source. Each is a word, a plain phrase or a bracketed one."""
        return self._score([(source, target)], options)[0]

    @overload
    def score(self, pairs: "DataFrame", **options: Unpack[OptionValues]) -> "DataFrame": ...
    @overload
    def score(self, pairs: Iterable[Any], **options: Unpack[OptionValues]) -> Results[Relatedness]: ...
    def score(self, pairs: Any, **options: Unpack[OptionValues]) -> Any:
        """One result for each (source, target) or (source, target, role), in order, all from one state.

        A DataFrame with those columns comes back with the results as further columns.
        """
        if hasattr(pairs, "itertuples"):
            return score_frame(pairs, lambda rows: self._score(rows, options))
        return Results(self._score(pairs, options))

    def related(
        self,
        source: str,
        limit: int = 10,
        *,
        pos: str | None = None,
        min_count: int | None = None,
        **options: Unpack[OptionValues],
    ) -> Results[RelatedWord]:
        """The best targets for a source; with `pos`, only words that are mostly that part of speech.

        `min_count` is how often a word must occur to be listed. By default `association` passes over rare ones.
        """
        from distgraph.query.ranking import best_targets

        check_range("limit", limit, 1, MAX_LIMIT)
        if min_count is not None:
            check_range("min_count", min_count, 1, 2**31)
        if pos is not None:
            check_choice("pos", pos := str(pos).upper(), PARTS_OF_SPEECH)
        chosen = self._options(options)
        graph, reader = self._reading("related")
        return Results(best_targets(graph, reader.known(source).tree, limit, pos, chosen, min_count))

    def explain(
        self, source: str, target: str, limit: int = 10, **options: Unpack[OptionValues]
    ) -> Explanation:
        """Why a pair scores as it does: its `limit` largest parts, and the sentences behind them."""
        from distgraph.views.explaining import explain

        chosen = self._options(options)
        return explain(*self._reading("explain"), self._store, source, target, limit, chosen)

    def sketch(self, word: str, limit: int = 10, *, versus: str | None = None) -> Sketch:
        """A word's typical subjects, objects, modifiers and so on; with `versus`, beside another's."""
        from distgraph.views.sketching import sketch

        return sketch(*self._reading("sketch"), word, limit, versus)

    def spread(
        self,
        cues: str | Iterable[str],
        steps: int = 3,
        limit: int | None = 10,
        **options: Any,
    ) -> Results[Activated]:
        """The activation at each step as it spreads from one or more cues: the `limit` most active nodes."""
        from distgraph.views.spreading import spread

        return spread(*self._reading("spread"), cues, steps, limit, cast(OptionValues, options))

    def evaluate(self, rows: Any, **options: Unpack[OptionValues]) -> Evaluation:
        """Compare scores with ratings. Rows have a source, a target and a score, and may have a role and a pair."""
        from distgraph.tabular.evaluation import evaluate

        return evaluate(rows, lambda pairs: self._score(pairs, options))

    def words(self, prefix: str = "", limit: int = 10) -> Results[KnownWord]:
        """The commonest words that start with a prefix."""
        from distgraph.views.browsing import words

        return words(self._graph("words"), prefix, limit)

    def neighbourhood(self, node: str, limit: int = 25) -> Neighbourhood:
        """A word or phrase and its heaviest edges."""
        from distgraph.views.browsing import neighbourhood

        return neighbourhood(*self._reading("neighbourhood"), node, limit)

    # Taking it elsewhere

    def to_scipy(
        self, around: Iterable[str] = (), radius: int = 2, weights: Weights = "log"
    ) -> "tuple[csr_array, list[str]]":
        """The weight matrix and its node labels: all of it, or within `radius` steps of some words."""
        from distgraph.views.exporting import subgraph, to_scipy

        return to_scipy(subgraph(*self._reading("export"), around, radius, weights))

    def to_networkx(
        self, around: Iterable[str] = (), radius: int = 2, weights: Weights = "log"
    ) -> "networkx.Graph[str]":
        """The same as a NetworkX graph."""
        from distgraph.views.exporting import subgraph, to_networkx

        return to_networkx(subgraph(*self._reading("export"), around, radius, weights))

    def export(
        self,
        file: TextIO,
        format: str = "csv",
        around: Iterable[str] = (),
        radius: int = 2,
        weights: Weights = "log",
    ) -> None:
        """Write the same as a CSV list of edges, or as GraphML."""
        from distgraph.views.exporting import subgraph, write

        write(subgraph(*self._reading("export"), around, radius, weights), file, format)

    def _score(self, pairs: Iterable[Any], options: OptionValues) -> list[Relatedness]:
        chosen = self._options(options)
        asked = questions(pairs, chosen)
        if self.pull:
            from distgraph.pull.gathering import consistently

            self._head()
            return consistently(
                self._store, lambda view: answer(Reader(view, self._parser), asked, chosen, view.measure)
            )
        graph, reader = self._reading("relatedness")
        return answer(reader, asked, chosen, partial(measure_pairs, graph))

    def _options(self, values: OptionValues) -> Options:
        options = read_options(values, "activation" if self.pull else DEFAULT_MEASURE)
        if self.pull and options.measure != "activation":
            raise _needs_the_graph(f"the measure {options.measure}")
        return options

    def _reading(self, job: str) -> tuple["Graph", Reader]:
        graph = self._graph(job)
        return graph, graph.memo.get("reader", lambda: Reader(graph.lexicon, self._parser))

    def _graph(self, job: str) -> "Graph":
        if self.pull:
            raise _needs_the_graph(job)
        return self._follower.graph(self._head())

    def _head(self) -> Head:
        if not (head := self._store.head()):
            raise NotFoundError(
                f"there is no memory at {self.address}; ingest some text first, or name another"
            )
        if self._settings:
            check_settings(self._settings, head.settings)
        return head

    def _writable(self) -> Writer:
        if self.read_only:
            raise ReadOnlyError("this memory was opened read-only")
        return self._writer


def _needs_the_graph(job: str) -> InputError:
    return InputError(
        f"{job} needs the whole graph, which pull mode does not hold; open the memory without pull"
    )
