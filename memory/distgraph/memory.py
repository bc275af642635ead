"""`Memory`: the library's one door. The command line and HTTP only wrap it."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TextIO, TypeVar, Unpack, cast, overload

from distgraph.changes import Head
from distgraph.errors import InputError, NotFoundError, ReadOnlyError, UnknownWordError, require_scipy
from distgraph.follower import Followers
from distgraph.options import (
    DEFAULT_MEASURE,
    DEFAULT_NAME,
    PARTS_OF_SPEECH,
    Options,
    OptionValues,
    Role,
    Weights,
    check_choice,
    check_range,
    read_options,
)
from distgraph.query import catalogue
from distgraph.query.filters import Condition, Where, read_filter
from distgraph.query.pairs import Measuring, answer, answer_each, measure_pairs, questions
from distgraph.query.reading import Reader
from distgraph.query.signs import signed
from distgraph.query.subsets import filtered, narrowed
from distgraph.results.bench import Completion, Control, Keyword, Line, Matrix
from distgraph.results.documents import (
    Checked,
    Forgotten,
    Outcome,
    ParsedSentence,
    Stats,
    StoredDocument,
    StoredPassage,
)
from distgraph.results.explanations import Explanation
from distgraph.results.notebook import Page, Ranking, Results
from distgraph.results.recalled import Recalled, RecallEvaluation
from distgraph.results.scores import Evaluation, Relatedness, RelatedWord
from distgraph.results.words import Activated, KnownWord, Neighbourhood, Sketch
from distgraph.settings import check_settings
from distgraph.stores import checked_name, names_at, open_store
from distgraph.stores.base import Store
from distgraph.stores.sqlite.store import SqliteStore
from distgraph.tabular.frames import frame_documents
from distgraph.tabular.questions import are_questions, evaluate_questions
from distgraph.tabular.scoring import ScoredTable, score_frame, score_table
from distgraph.views.checking import verified
from distgraph.writing import copying, folders, reparsing
from distgraph.writing.writer import Writer, collected
from distgraph_ingest.document import Document
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.parsing.passages import parse_text
from distgraph_ingest.reading.documents import text_document, tree_document
from distgraph_ingest.reading.files import Upload
from distgraph_ingest.reading.metadata import Metadata
from distgraph_ingest.reading.pairs import held, read_pairs
from distgraph_ingest.reading.questions import read_questions
from distgraph_ingest.reading.sources import Reading, ReadOptions, as_files

if TYPE_CHECKING:
    import networkx
    from pandas import DataFrame
    from scipy.sparse import csr_array

    from distgraph.arrays.graph import Graph
    from distgraph.arrays.keeping import Kind
    from distgraph.recall.index import Index

P = ParamSpec("P")
T = TypeVar("T")

MAX_LIMIT = 10_000
MAX_RECALLED = 1000

_log = logging.getLogger("distgraph")

Location = str | os.PathLike[str]


class Memory:
    """A semantic memory. One may be shared between threads, and its store between processes.

    `db` is a file, a Neo4j address, or ":memory:" for one that lasts until it is closed; by default it is
    `DISTGRAPH_DB`, or else `distgraph.db`. Nothing is created until something is learned. `name` picks one of
    several memories there, and `pull` answers from Neo4j without holding the graph. Any other
    keyword is one of the `Settings`. What a user should know of a write goes to `notify`.

    Each method's example starts from this memory:

    >>> memory = Memory(":memory:")
    >>> memory.add("The chef sliced the bread with a knife.", id="a", metadata={"year": 1990})
    Outcome(id='a', status='added', sentences=1)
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
        db = _chosen(db)
        self._store = open_store(db, name)
        is_remote = not isinstance(self._store, SqliteStore)
        if pull and not is_remote:
            raise InputError(
                "pull needs a Neo4j address; a file's arrays are mapped, and only read when used"
            )
        self.pull, self.read_only = pull, read_only
        self.name = name or DEFAULT_NAME
        self._settings = settings
        self._whole: Memory | None = None  # that this is a subset of
        self._where: list[Condition] = []
        self._parser = ParserChoice(parser, model)
        self._followers = Followers(self._store, _graphs, partial(_indexes, self._store))
        self._writer = Writer(
            self._store,
            self._followers,
            settings,
            self._parser,
            workers,
            scheduler,
            notify,
            not pull,
        )
        self.db = db if is_remote or db == ":memory:" else Path(db).expanduser().absolute()
        keywords: dict[str, Any] = {
            "name": name,
            "pull": pull,
            "read_only": read_only,
            "parser": parser,
            "model": model,
        }
        self._reopen = partial(Memory, self.db, **keywords, workers=workers, scheduler=scheduler, **settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Memory({self.address!r})" + "".join(f".subset({str(each)!r})" for each in self._where)

    def __contains__(self, text: object) -> bool:
        """Whether a word, or every word of a phrase, is known, and so whether it can be scored."""
        if not (isinstance(text, str) and text.strip() and self._store.head()):
            return False
        reading = self._measuring(lambda reader, _: reader.read(text))
        return bool(reading.tree and not reading.unknown and (reading.occurrences or len(reading.tree) > 1))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the same store. `notify` stays behind."""
        if self.address == ":memory:":
            raise InputError(
                "a memory at :memory: lives in one process; to send it to another, keep it in a file"
            )
        return (Memory.subset, (self._whole, self._where)) if self._whole else (self._reopen, ())

    @property
    def address(self) -> str:
        """Where the memory is, without credentials."""
        return self._store.address

    @property
    def notify(self) -> Callable[[str], None]:
        """Gets what a user should know of a write."""
        return self._writer.notify

    @notify.setter
    def notify(self, function: Callable[[str], None]) -> None:
        self._writer.notify = function

    def named(self, name: str) -> "Memory":
        """Another memory at the same place, opened in the same way. They share nothing.

        >>> Memory("users.db").named("ann").address.endswith('users.db (memory "ann")')
        True
        """
        return self._reopen(name=name, notify=self.notify)

    def subset(self, where: Where | None) -> "Memory":
        """The documents that meet a filter, as a read-only memory of those alone. It follows this one's writes.

        >>> "knife" in memory.subset("year>=1990"), "knife" in memory.subset("year<1990")
        (True, False)
        """
        part = object.__new__(Memory)  # it shares the store and the arrays
        vars(part).update(vars(self))
        part._whole, part._where, part.read_only = self._whole or self, self._where + read_filter(where), True
        if self.pull and part._where:
            raise _needs_the_graph("a subset")
        return part

    def browser_link(self) -> str | None:
        """A link that opens Neo4j Browser on this memory, if that is where it is.

        >>> memory.browser_link() is None
        True
        """
        if isinstance(self._store, SqliteStore):
            return None
        from distgraph.stores.neo4j import Neo4jStore, browser

        return browser.browser_link(cast(Neo4jStore, self._store).connection)

    def close(self) -> None:
        """Release connections and arrays. Everything learned is already stored.

        >>> memory.close()
        """
        if not self._whole:
            self._followers.close()
            self._store.close()

    # Learning and forgetting

    def create(self) -> None:
        """Start an empty memory, unless there is one. Learning anything does this by itself.

        >>> with Memory(":memory:") as empty:
        ...     empty.create()
        ...     empty.documents()
        []
        """
        self._writable().create()

    def add(
        self,
        text: str,
        id: str | None = None,
        *,
        format: str = "prose",
        title: str | None = None,
        metadata: Metadata | None = None,
    ) -> Outcome:
        """Learn a text. The same id again replaces it; with no id, each call is a new document.

        >>> memory.add("# Tools\\n\\nThe **farmer** cut the wheat.", id="a", format="markdown")
        Outcome(id='a', status='replaced', sentences=2)
        """
        return self.add_documents([text_document(text, id, format, title=title, metadata=metadata)])[0]

    def add_trees(
        self,
        trees: Iterable[str],
        id: str | None = None,
        *,
        title: str | None = None,
        metadata: Metadata | None = None,
    ) -> Outcome:
        """Learn bracketed trees as one document. No parser is needed.

        >>> memory.add_trees(["(farmer (cut wheat))"], id="b")
        Outcome(id='b', status='added', sentences=1)
        """
        return self.add_documents([tree_document(trees, id, title=title, metadata=metadata)])[0]

    def add_documents(
        self,
        documents: "Iterable[Document] | DataFrame",
        *,
        progress: bool = False,
        text_column: str = "text",
        id_column: str | None = None,
        metadata_columns: Sequence[str] | str = (),
    ) -> Results[Outcome]:
        """Learn many documents, far faster than one by one. Each counts whole or not at all.

        A DataFrame has one in each row, and its columns are taken as those of a table in a file are.

        >>> from distgraph import text_document
        >>> [done.status for done in memory.add_documents(map(text_document, ["The owl hunts.", ""]))]
        ['added', 'empty']
        """
        if hasattr(documents, "itertuples"):
            documents, left_out = frame_documents(documents, text_column, id_column, metadata_columns)
            if left_out:
                self.notify(
                    f"left out the columns {', '.join(left_out)}; name any to keep in metadata_columns"
                )
        return Results(collected(self._writable().learn(documents, progress)))

    def add_starter(self, *, progress: bool = False) -> Results[Outcome]:
        """Learn five million words of openly licensed English, which are downloaded once. `notify` gets their terms.

        >>> memory.add_starter()  # doctest: +SKIP
        """
        from distgraph_ingest.reading.starter import starter_documents

        self._writable()
        return self.add_documents(starter_documents(self.notify), progress=progress)

    def ingest(
        self,
        *paths: Location | Upload,
        sync: bool = False,
        dry_run: bool = False,
        progress: bool = False,
        **reading: Any,
    ) -> Results[Outcome]:
        """Learn files and folders. `sync` also forgets the documents whose file or row is gone.

        Other keywords: `format`, `encoding`, `language`, `text_column`, `id_column`, `metadata_columns`, `metadata`,
        and for one file `id` and `title`. A faulty file raises once the others are learned, and the error's `stored`
        lists those.

        >>> from distgraph import Upload
        >>> memory.ingest(Upload("birds.csv", b"id,text\\n7,The owl hunts."))
        [Outcome(id='birds.csv#7', status='added', sentences=1)]
        """
        if unknown := reading.keys() - {field.name for field in fields(ReadOptions)}:
            raise InputError(f'"{min(unknown)}" is not an option of ingest')
        files = Reading(as_files(paths), ReadOptions(**reading), self.notify)
        writer = self._writer if dry_run else self._writable()
        return Results(collected(folders.ingest(writer, files, sync, dry_run, progress)))

    def forget(
        self, id: Location | None = None, *ids: Location, where: Where | None = None, dry_run: bool = False
    ) -> Forgotten:
        """Remove documents, exactly as if they had never been learned. If one is not there, none is removed.

        A string is an id. A `Path` stands for a file, a table's rows, or all that came from under a folder. `where`
        picks among those, or among all documents.

        >>> memory.forget(where="year<2000", dry_run=True)
        ['a']
        >>> memory.forget("a")
        ['a']
        """
        writer = self._writer if dry_run else self._writable()
        names, conditions = [name for name in (id, *ids) if name is not None], read_filter(where)
        if not conditions and (where is not None or not names):
            raise InputError(
                "say what to forget: give an id, or a filter that is not empty, such as year<1990"
            )
        store = self._existing()
        if dry_run:
            return Forgotten(catalogue.picked(store, names, conditions, dry_run))
        try:
            return writer.forget(catalogue.picked(store, names, conditions, dry_run))
        except NotFoundError:
            writer.finish_erasing()
            raise

    def drop(self) -> None:
        """Erase the whole memory, its name included. Others at the same place stay.

        >>> memory.drop()
        """
        self._writable()
        self._followers.close()
        was_there = self._store.drop()
        if not was_there:
            raise NotFoundError(f"there is no memory at {self.address}")

    def reparse(self, *, where: Where | None = None, progress: bool = False) -> Results[Outcome]:
        """Parse again whatever was parsed by older rules, or by another model than the one this memory was given.

        >>> memory.reparse()
        []
        """
        self._existing()
        return Results(collected(reparsing.reparse(self._writable(), where, progress)))

    def copy(self, destination: "Memory") -> Results[Outcome]:
        """Copy one state of this memory into an empty one, with no parsing. A copy that fails leaves nothing.

        >>> memory.copy(Memory(":memory:"))
        [Outcome(id='a', status='added', sentences=1)]
        """
        return Results(copying.copy(self._existing(), self._head(), destination._writable()))

    def copy_for_import(self, folder: Location, name: str | None = None) -> Results[Outcome]:
        """Write one state of this memory as files for Neo4j's bulk importer, which loads them as the memory `name`.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     memory.copy_for_import(f"{folder}/import")
        [Outcome(id='a', status='added', sentences=1)]
        """
        target = Path(folder).expanduser().absolute()
        return Results(copying.write_for_neo4j(self._existing(), self._head(), target, checked_name(name)))

    def check(self) -> Checked:
        """Read the whole store, and build the arrays anew. Damage raises a `DamagedError` that says where it is.

        >>> memory.check()
        Checked(documents=1, sentences=1, arrays='absent')
        """
        records = verified(self._existing())
        found = [self._followers.graph.discard(), self._followers.index.discard()]
        arrays = "damaged" if "damaged" in found else found[0]
        if not self.pull:
            self._followers.graph.catch_up()
        return Checked(len(records), sum(record.sentences for record in records), arrays)

    # What is stored

    def documents(
        self,
        offset: int = 0,
        limit: int | None = None,
        *,
        where: Where | None = None,
        search: str | None = None,
    ) -> Page[StoredDocument]:
        """The documents, in order of id. `search` wants each of its words in the id, title, metadata or text.

        >>> [document.id for document in memory.documents(where="year>=1990", search="knife")]
        ['a']
        """
        return catalogue.documents(self._existing(), offset, limit, where, search)

    def document(self, id: str) -> StoredDocument:
        """One document.

        >>> memory.document("a").metadata
        {'year': 1990}
        """
        return catalogue.described(catalogue.record(self._existing(), id))

    def passages(self, id: str, offset: int = 0, limit: int | None = None) -> Page[StoredPassage]:
        """A document's text, as it was written.

        >>> memory.passages("a")[0].text
        'The chef sliced the bread with a knife.'
        """
        return catalogue.passages(self._store, catalogue.record(self._existing(), id), offset, limit)

    def sentences(self, id: str) -> Iterator[ParsedSentence]:
        """A document's sentences and their trees.

        >>> [sentence.tree for sentence in memory.sentences("a")]
        ['(chef ((slice bread) (with knife)))']
        """
        return catalogue.sentences(self._store, catalogue.record(self._existing(), id))

    def stats(self) -> Stats:
        """The memory's size, settings and fingerprint.

        >>> memory.stats().words
        5
        """
        from distgraph.views.stats import stats

        return self._ask(
            "stats", lambda graph, _: stats(graph, [each.header for each in self._existing().records()])
        )

    def parse(self, text: str) -> Results[ParsedSentence]:
        """The trees that would be learned from a text. Nothing is stored.

        >>> memory.parse("The owl hunts the mice.")[0].tree
        '(owl (hunt mouse))'
        """
        sentences = parse_text(text, self._parser)
        return Results(catalogue.parsed(sentence) for sentence in sentences)

    # Questions

    def relatedness(self, source: str, target: str, **options: Unpack[OptionValues]) -> Relatedness:
        """How related a target is to a source. Each is a word, a plain phrase or a bracketed one.

        >>> memory.relatedness("bread", "knives").distance
        4
        """
        return self._score([(source, target)], options)[0]

    @overload
    def score(
        self,
        pairs: "DataFrame",
        *,
        source_column: str = ...,
        target_column: str = ...,
        **options: Unpack[OptionValues],
    ) -> "DataFrame": ...
    @overload
    def score(self, pairs: Iterable[Any], **options: Unpack[OptionValues]) -> Results[Relatedness]: ...
    def score(
        self,
        pairs: Any,
        *,
        source_column: str = "source",
        target_column: str = "target",
        **options: Unpack[OptionValues],
    ) -> Any:
        """One result for each (source, target) or (source, target, role), in order, all from one state.

        A DataFrame with those columns, or with the two that are named, comes back with the results as further columns.

        >>> [result.unknown for result in memory.score([("chef", "bread"), ("chef", "soup")])]
        [[], ['soup']]
        """
        if hasattr(pairs, "itertuples"):
            names, has_norms = (source_column, target_column), bool(options.get("percentile"))
            return score_frame(pairs, names, lambda rows: self._score(rows, options), has_norms)
        return Results(self._score(pairs, options))

    def score_file(
        self,
        file: Location | Upload,
        *,
        encoding: str = "utf-8",
        source_column: str | None = None,
        target_column: str | None = None,
        **options: Unpack[OptionValues],
    ) -> ScoredTable:
        """Score a CSV or TSV file of pairs. A row that cannot be used does not fail the others.

        >>> from distgraph import Upload
        >>> memory.score_file(Upload("pairs.csv", b"source,target\\nchef,")).results
        [BadRow(line=2, error='line 2: the target is empty; fill it in, or remove the row')]
        """
        chosen = self._options(options)
        table = read_pairs(
            *as_files([file]), encoding=encoding, source_column=source_column, target_column=target_column
        )
        return score_table(
            table,
            lambda pairs: self._measuring(
                lambda reader, measure: answer_each(reader, pairs, chosen, measure)
            ),
            chosen.percentile,
        )

    def related(
        self,
        source: str | Iterable[str],
        limit: int = 10,
        *,
        negative: str | Iterable[str] = (),
        terms: bool = False,
        pos: str | None = None,
        min_count: int | None = None,
        **options: Unpack[OptionValues],
    ) -> Ranking[RelatedWord]:
        """The best targets for a source; with `pos`, only words that are mostly that part of speech.

        `min_count` is how often a word must occur to be listed. By default `association` passes over rare ones.
        `terms` also lists phrases such as `(white house)`. Several cues are added, and `negative` ones subtracted, as
        they are in "king - man + woman".

        >>> memory.related("slice bread", role="instrument")[0].word
        'knife'
        """
        from distgraph.query.ranking import Wanted, related

        check_range("limit", limit, 1, MAX_LIMIT)
        if min_count is not None:
            check_range("min_count", min_count, 1, 2**31)
        wanted, chosen = Wanted(limit, _tag(pos), min_count, bool(terms)), self._options(options)
        if terms and chosen.role:
            raise InputError("a role is filled by one word, so terms are listed only without a role")
        if chosen.percentile:
            raise InputError("a percentile is of a pair; ask relatedness or score for it")
        return self._ask("related", related, signed(source, negative), wanted, chosen)

    def matrix(
        self, sources: Iterable[str], targets: Iterable[str] | None = None, **options: Unpack[OptionValues]
    ) -> Matrix:
        """The score of every source with every target, which by default are the sources again.

        >>> memory.matrix(["knife", "soup"]).scores
        [[1.0, None], [None, None]]
        """
        from distgraph.views.matrix import listed, matrix

        rows = listed(sources, "sources")
        columns = rows if targets is None else listed(targets, "targets")
        return self._ask("matrix", matrix, rows, columns, self._options(options))

    def controls(
        self, source: str, target: str, limit: int = 10, *, percentile: float = 0, role: Role | None = None
    ) -> Ranking[Control]:
        """Words like the target in frequency and part of speech, but unrelated to the source, or at a `percentile`.

        >>> [control.word for control in memory.controls("slice", "bread")]
        ['knife', 'chef']
        """
        from distgraph.query.norms import controls

        return self._ask("controls", controls, source, target, limit, percentile, Options(role=role))

    def complete(self, frame: str, limit: int = 10) -> Ranking[Completion]:
        """The best ways to fill each `?` of a frame, whether or not they were ever seen.

        >>> memory.complete("The chef sliced the ? with a ?")[0].phrase
        '(chef ((slice bread) (with knife)))'
        """
        from distgraph.views.completing import complete

        return self._ask("complete", complete, frame, limit)

    def concordance(
        self,
        query: str,
        *,
        partner: str | None = None,
        slot: str | None = None,
        limit: int | None = 20,
        offset: int = 0,
        where: Where | None = None,
    ) -> Page[Line]:
        """A line for each use of a word or phrase; or for each link with a `partner`, or in a `slot` of its sketch.

        >>> line = memory.concordance("slice", partner="bread", slot="objects")[0]
        >>> line.left, line.match, line.right
        ('The chef ', 'sliced', ' the bread with a knife.')
        """
        from distgraph.views.concordance import concordance

        conditions = read_filter(where)
        return self._ask(
            "concordance", concordance, self._store, query, (partner, slot), offset, limit, conditions
        )

    def keywords(
        self, versus: "Memory | Where | None" = None, limit: int = 10, *, pos: str | None = None
    ) -> Results[Keyword]:
        """The words most typical of this memory, then those of another. By default, a subset faces the rest.

        >>> _ = memory.add("The chef sliced the cake.", metadata={"year": 2020})
        >>> [(each.word, each.count) for each in memory.subset("year<2000").keywords(limit=1)]
        [('bread', 1), ('cake', 0)]
        """
        from distgraph.views.keywords import counted, keywords

        check_range("limit", limit, 1, 2**31)
        if not (versus is None or isinstance(versus, Memory)):
            versus = (self._whole or self).subset(versus)
        if (other := self._whole if versus is None else versus) is None:
            raise InputError(
                "keywords need two sides: ask them of a subset, or give another memory as versus"
            )
        own, theirs = (
            each._ask("keywords", lambda graph, _: counted(graph, _tag(pos))) for each in (self, other)
        )
        return keywords(own, (theirs[0] - own[0], theirs[1] - own[1]) if versus is None else theirs, limit)

    def recall(self, question: str, limit: int = 10, *, where: Where | None = None) -> Results[Recalled]:
        """The passages that bear on a question, best first, and how each was reached. `where` filters documents.

        >>> found = memory.recall("Who sliced the bread?")[0]
        >>> found.document, found.sentence, found.via[0].reason
        ('a', 'The chef sliced the bread with a knife.', 'has sliced, bread')
        """
        from distgraph.recall.answering import recall

        check_range("limit", limit, 1, MAX_RECALLED)
        conditions = self._where + read_filter(where)
        if self.pull:
            raise _needs_the_graph("recall")
        return self._followers.index.read(
            self._head(),
            lambda index: Results(recall(index, self._store, self._parser, question, limit, conditions)),
        )

    def explain(
        self, source: str, target: str, limit: int = 10, **options: Unpack[OptionValues]
    ) -> Explanation:
        """Why a pair scores as it does: its `limit` largest parts, and the sentences behind them.

        >>> memory.explain("slice", "bread", measure="activation").parts[0].nodes
        ['slice', '(slice bread)', 'bread']
        """
        from distgraph.views.explaining import explain

        chosen = self._options(options)
        return self._ask("explain", explain, self._store, source, target, limit, chosen)

    def sketch(self, word: str, limit: int = 10, *, versus: "str | Memory | None" = None) -> Sketch:
        """A word's or a term's typical subjects, objects and so on. `versus` is another word, or another memory.

        >>> [(slot.name, slot.partners[0].word) for slot in memory.sketch("slice").slots]
        [('subjects', 'chef'), ('objects', 'bread'), ('~ with', 'knife')]
        """
        from distgraph.views.sketching import Portrait, either, portrait, sketch

        def here(graph: "Graph", reader: Reader) -> tuple[Portrait, Portrait | None]:
            own = portrait(graph, reader, word, "word", limit)
            return own, None if versus is None else portrait(
                graph, reader, cast(str, versus), "other word", limit
            )

        if isinstance(versus, Memory):
            sides = [partial(each._ask, "sketch", portrait, word, "word", limit) for each in (self, versus)]
            return sketch(*either(*sides), limit)
        return sketch(*self._ask("sketch", here), limit)

    def spread(
        self, cues: str | Iterable[str], steps: int = 3, limit: int | None = 10, **options: Any
    ) -> Results[Activated]:
        """The activation at each step as it spreads from one or more cues: the `limit` most active nodes.

        >>> [(active.step, active.node) for active in memory.spread("knife", steps=1)]
        [(0, 'knife'), (1, '(with knife)')]
        """
        from distgraph.views.spreading import spread

        return self._ask("spread", spread, cues, steps, limit, cast(OptionValues, options))

    def evaluate(
        self, rows: Any, *, limit: int = 10, **options: Unpack[OptionValues]
    ) -> Evaluation | RecallEvaluation:
        """Compare scores with ratings. Rows have a source, a target and a score, and may have a role and a pair.

        Rows with a `question` and its `evidence`, which is ids of documents, judge the first `limit` that are recalled.

        >>> memory.evaluate([("slice", "bread", 9), ("chef", "soup", 7)]).coverage
        0.5
        >>> memory.evaluate([{"question": "Who sliced the bread?", "evidence": ["a"]}]).recall
        1.0
        """
        if hasattr(rows, "itertuples"):
            rows = rows.astype(object).where(rows.notna(), None).to_dict("records")
        if are_questions(rows := list(rows) if isinstance(rows, Iterator) else rows):
            return self._evaluate_recall([(f"row {at}", row) for at, row in enumerate(rows, 1)], limit)
        from distgraph.tabular.evaluation import evaluate

        return evaluate(rows, lambda pairs: self._score(pairs, options))

    def evaluate_file(
        self,
        file: Location | Upload,
        *,
        encoding: str = "utf-8",
        source_column: str | None = None,
        target_column: str | None = None,
        score_column: str = "score",
        limit: int = 10,
        **options: Unpack[OptionValues],
    ) -> Evaluation | RecallEvaluation:
        """The same for a file. One of ratings may also be two words and a number a line, with no header.

        >>> from distgraph import Upload
        >>> memory.evaluate_file(Upload("men.txt", b"slice bread 9.0\\nchef soup 7.0")).unknown
        ['soup']
        """
        (given,) = as_files([file])
        given = held(given)
        if not source_column and (asked := read_questions(given, encoding)) is not None:
            return self._evaluate_recall(asked, limit)
        from distgraph.tabular.evaluation import table_ratings

        table = read_pairs(given, encoding=encoding, source_column=source_column, target_column=target_column)
        return self.evaluate(table_ratings(table, score_column), **options)

    def words(self, prefix: str = "", limit: int | None = 10) -> Results[KnownWord]:
        """The commonest words that start with a prefix. With no limit, this lists the whole vocabulary.

        >>> memory.words("kn")
        [KnownWord(word='knife', count=1, pos='NOUN', zipf=8.301)]
        """
        from distgraph.views.browsing import words

        return self._ask("words", lambda graph, _: words(graph, prefix, limit))

    def neighbourhood(self, node: str, limit: int = 25) -> Neighbourhood:
        """A word or phrase and its heaviest edges.

        >>> [neighbour.node for neighbour in memory.neighbourhood("(with knife)").neighbours]
        ['with', 'knife', '((slice bread) (with knife))']
        """
        from distgraph.views.browsing import neighbourhood

        return self._ask("neighbourhood", neighbourhood, node, limit)

    # Taking it elsewhere

    def to_scipy(
        self, around: Iterable[str] = (), radius: int = 2, weights: Weights = "log"
    ) -> "tuple[csr_array, list[str]]":
        """The weight matrix and its node labels: all of it, or within `radius` steps of some words.

        >>> memory.to_scipy(["knife"], radius=1)[1]
        ['knife', '(with knife)']
        """
        from distgraph.views.exporting import subgraph, to_scipy

        return self._ask(
            "export", lambda graph, reader: to_scipy(subgraph(graph, reader, around, radius, weights))
        )

    def to_networkx(
        self, around: Iterable[str] = (), radius: int = 2, weights: Weights = "log"
    ) -> "networkx.Graph[str]":
        """The same as a NetworkX graph.

        >>> memory.to_networkx().number_of_edges()
        8
        """
        from distgraph.views.exporting import subgraph, to_networkx

        return self._ask(
            "export", lambda graph, reader: to_networkx(subgraph(graph, reader, around, radius, weights))
        )

    def export(
        self,
        file: TextIO,
        format: str = "csv",
        around: Iterable[str] = (),
        radius: int = 2,
        weights: Weights = "log",
    ) -> None:
        """Write the same as a CSV list of edges, or as GraphML.

        >>> import sys
        >>> memory.export(sys.stdout, around=["knife"], radius=1, weights="raw")
        source,target,count,weight
        (with knife),knife,1,1.0
        """
        from distgraph.views.exporting import subgraph, write

        self._ask(
            "export",
            lambda graph, reader: write(subgraph(graph, reader, around, radius, weights), file, format),
        )

    def _evaluate_recall(self, rows: list[tuple[str, Any]], limit: int) -> RecallEvaluation:
        ids = [record.header.id for record in self._existing().records()]
        return evaluate_questions(
            rows, ids, lambda text: [each.document for each in self.recall(text, limit)], limit
        )

    def _score(self, pairs: Iterable[Any], options: OptionValues) -> list[Relatedness]:
        chosen = self._options(options)
        asked = questions(pairs, chosen)
        return self._measuring(lambda reader, measure: answer(reader, asked, chosen, measure))

    def _measuring(self, work: Callable[[Reader, Measuring], T]) -> T:
        """Give `work` the means to read and measure pairs in one state, whether that is held or pulled."""
        if self.pull:
            require_scipy("pull")
            from distgraph.pull.gathering import consistently

            return consistently(self._existing(), lambda view: work(Reader(view, self._parser), view.measure))
        return self._ask("relatedness", lambda graph, reader: work(reader, partial(measure_pairs, graph)))

    def _options(self, values: OptionValues) -> Options:
        options = read_options(values, "activation" if self.pull else DEFAULT_MEASURE)
        if self.pull and options.measure != "activation":
            raise _needs_the_graph(f"the measure {options.measure}")
        return options

    def _ask(
        self, job: str, work: "Callable[Concatenate[Graph, Reader, P], T]", *values: P.args, **named: P.kwargs
    ) -> T:
        """Lend `work` the current graph, and the means to read queries against it."""

        def in_one_state(whole: "Graph") -> T:
            graph = narrowed(whole, self._store, self._where)
            reader = graph.memo.get("reader", lambda: Reader(graph.lexicon, self._parser))
            try:
                return work(graph, reader, *values, **named)
            except UnknownWordError as error:
                if self._where and not graph.tokens:
                    raise UnknownWordError(
                        {}, f"no document meets {' and '.join(map(str, self._where))}"
                    ) from error
                raise

        if self.pull:
            raise _needs_the_graph(job)
        return self._followers.graph.read(self._head(), in_one_state)

    def _head(self) -> Head:
        if not (head := self._store.head()):
            raise NotFoundError(
                f"there is no memory at {self.address}; ingest some text first, or name another"
            )
        if self._settings:
            check_settings(self._settings, head.settings)
        return head

    def _existing(self) -> Store:
        self._head()
        return filtered(self._store, self._where)

    def _writable(self) -> Writer:
        if self.read_only:
            raise ReadOnlyError(
                "a subset is read-only" if self._whole else "this memory was opened read-only"
            )
        return self._writer


def memories(db: Location | None = None) -> list[str]:
    """The names of the memories at a file's path or a Neo4j address. The one that was given no name is "default"."""
    return names_at(_chosen(db))


def _tag(pos: str | None) -> str | None:
    if pos is not None:
        check_choice("pos", pos := str(pos).upper(), PARTS_OF_SPEECH)
    return pos


def _chosen(db: Location | None) -> Location:
    return db or os.environ.get("DISTGRAPH_DB") or "distgraph.db"


def _graphs() -> "Kind[Graph]":
    from distgraph.arrays.saving import GRAPHS

    return GRAPHS


def _indexes(store: Store) -> "Kind[Index]":
    from distgraph.recall.saving import indexes

    return indexes(store)


def _needs_the_graph(job: str) -> InputError:
    return InputError(
        f"{job} needs the whole graph, which pull mode does not hold; open the memory without pull"
    )
