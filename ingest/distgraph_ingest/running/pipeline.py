"""Analyse documents, in parallel when that pays, and hand them on in order, in writes of bounded size."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, islice
from multiprocessing import current_process

from distgraph_ingest.document import Analysed, Document, Passage, Streamed, Unchanged
from distgraph_ingest.errors import DistgraphError, InputError
from distgraph_ingest.formats.given import GIVEN_FORMATS
from distgraph_ingest.models import fetch_model
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.running.analysis import Analysis, analyse_pieces
from distgraph_ingest.running.batches import TASK_WORK, Held, Packer, Task
from distgraph_ingest.running.workers import Cluster, InProcess, LocalWorkers, Runner

_WORTH_WORKERS = 2 * TASK_WORK  # less is done before they would have started
_LOOK_AHEAD = 64  # tasks that are read to find out

_Results = list[list[Passage] | InputError]
Write = list[Analysed | Unchanged] | Streamed


def analyse(
    documents: Iterable[Document],
    choice: ParserChoice,
    *,
    held: Held,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    notify: Callable[[str], None],
) -> Generator[Write, None, None]:
    """Yield one write at a time: small documents with distinct ids, or one large one.

    A malformed document that has no `refuse` raises after those before it were yielded or, if `documents` is a list
    or a tuple, before anything is. The parts of a large one raise `Withdrawn` once it has been refused. `workers` is
    one for each core by default, and 1 means this process alone.
    """
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}")
    packer = Packer(choice, held, notify)
    with ExitStack() as stack:
        tasks = stack.enter_context(closing(packer.tasks(documents)))
        first, worthwhile = _sample(tasks)
        runner: Runner = InProcess()
        if scheduler is not None:
            runner = Cluster(scheduler)
        elif worthwhile and workers != 1 and not current_process().daemon:  # a daemon may have no children
            if any(_needs_model(task) for task in first):
                fetch_model(choice.pipeline)  # once, not once a worker
            runner = LocalWorkers(workers)
        stack.callback(runner.close)

        done: Iterator[tuple[Task, _Results]] = _run(chain(first, tasks), runner, choice)
        if isinstance(documents, list | tuple) and any(d.header.format in GIVEN_FORMATS for d in documents):
            done = iter([(task, [*map(_checked, results)]) for task, results in done])
        if progress and worthwhile:
            done = stack.enter_context(closing(_shown(done)))
        for task, results in done:
            yield from _large(task, results, done) if task.large else _small(task, results)
            packer.written(task)


def preview(
    documents: Iterable[Document], choice: ParserChoice, held: Held, notify: Callable[[str], None]
) -> Iterator[Unchanged | tuple[str, bool]]:
    """Read documents without analysing them. For each that would be: its id, and whether it has any text."""
    for task in Packer(choice, held, notify).tasks(documents):
        if not isinstance(task, Task):
            raise task
        for header, piece, *_ in task.entries if not task.more else ():
            yield (header.id, bool(piece.passages)) if piece else Unchanged(header.id)


class Withdrawn(Exception):
    """A large document turned out to be malformed, and its `refuse` has been told. Nothing of it may be stored."""


def _sample(tasks: Iterator[Task | DistgraphError]) -> tuple[list[Task | DistgraphError], bool]:
    """The first tasks, and whether there may be enough work for other processes."""
    first = []
    work = 0.0
    for task in tasks:
        first.append(task)
        work += task.work if isinstance(task, Task) else 0
        if work > _WORTH_WORKERS or len(first) == _LOOK_AHEAD:
            return first, True
    return first, False


def _needs_model(task: Task | DistgraphError) -> bool:
    return isinstance(task, Task) and any(
        e.piece and e.piece.format not in GIVEN_FORMATS for e in task.entries
    )


def _run(
    tasks: Iterable[Task | DistgraphError], runner: Runner, choice: ParserChoice
) -> Iterator[tuple[Task, _Results]]:
    started: deque[tuple[Task, Callable[[], list[list[Analysis] | InputError]]]] = deque()

    def finish(keep: int) -> Iterator[tuple[Task, _Results]]:
        while len(started) > keep:
            task, result = started.popleft()
            pairs = zip((entry.piece for entry in task.entries if entry.piece), result(), strict=True)
            yield (
                task,
                [found if isinstance(found, InputError) else piece.analysed(found) for piece, found in pairs],
            )

    for task in tasks:
        if not isinstance(task, Task):
            yield from finish(0)
            raise task
        work = partial(analyse_pieces, [entry.piece for entry in task.entries if entry.piece], choice)
        started.append((task, runner.start(work) if task.work else work))
        yield from finish(runner.ahead)
    yield from finish(0)


def _small(task: Task, results: _Results) -> Iterator[Write]:
    write: list[Analysed | Unchanged] = []
    remaining = iter(results)
    for header, piece, replaces, refuse in task.entries:
        if piece is None:
            write.append(Unchanged(header.id))
        elif not isinstance(passages := next(remaining), InputError):
            write.append(Analysed(header, passages, replaces))
        elif refuse:
            refuse(passages)
        else:
            if write:
                yield write
            raise passages
    yield write


def _large(first: Task, results: _Results, done: Iterator[tuple[Task, _Results]]) -> Iterator[Write]:
    header, _, replaces, refuse = first.entries[0]
    later = (result for _, (result,) in islice(done, first.more))

    def checked(result: list[Passage] | InputError) -> list[Passage]:
        if refuse and isinstance(result, InputError):
            refuse(result)
            raise Withdrawn
        return _checked(result)

    if not refuse:
        _checked(results[0])  # before a store is made for it
    yield Streamed(header, map(checked, chain(results, later)), replaces)
    deque(later, maxlen=0)  # whatever the store had no use for


def _checked(result: list[Passage] | InputError) -> list[Passage]:
    if isinstance(result, InputError):
        raise result
    return result


def _shown(done: Iterable[tuple[Task, _Results]]) -> Generator[tuple[Task, _Results], None, None]:
    """A bar for each large document, whose size is known, and a running count for small ones."""
    from tqdm import tqdm

    with tqdm(unit=" sentences", unit_scale=True, leave=False) as bar:
        start, parts = 0.0, 0
        for task, results in done:
            bar.update(sum(own.size for result in results if isinstance(result, list) for own in result))
            if task.large:
                parts += 1
                bar.total = bar.n + (bar.n - start) * task.more // parts
                bar.set_description(task.entries[0].header.id[-30:], refresh=False)
            else:
                bar.total, bar.desc = None, ""
            if not task.more:
                start, parts = bar.n, 0
            yield task, results
