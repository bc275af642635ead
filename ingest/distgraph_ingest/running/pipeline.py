"""Analyse documents, in parallel when that pays, and hand them on in order, in writes of bounded size."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from multiprocessing import current_process

from distgraph_ingest.document import Analysed, Document, Sentence, Unchanged
from distgraph_ingest.errors import DistgraphError, InputError
from distgraph_ingest.models import fetch_model
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.reading.passages import PARSED_FORMATS
from distgraph_ingest.running.analysis import analyse_pieces
from distgraph_ingest.running.batches import TASK_WORK, Packer, Task
from distgraph_ingest.running.workers import Cluster, InProcess, LocalWorkers, Runner

_WORTH_WORKERS = 2 * TASK_WORK  # less is done before they would have started
_LOOK_AHEAD = 64  # tasks that are read to find out

_Results = list[list[Sentence] | InputError]
_Write = list[Analysed | Unchanged]


def analyse(
    documents: Iterable[Document],
    choice: ParserChoice,
    *,
    stored: Callable[[list[str]], Mapping[str, str]],
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    notify: Callable[[str], None],
) -> Generator[_Write, None, None]:
    """Yield one write at a time: small documents with distinct ids, or one large one whose parts are lazy.

    `stored` gives the digests that the store holds for some ids. A malformed document raises after those
    before it were yielded or, if `documents` is a list or a tuple, before anything is. `workers` is one for
    each core by default, and 1 means this process alone.
    """
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}")
    packer = Packer(choice, stored, notify)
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
        if isinstance(documents, list | tuple) and any(d.format not in PARSED_FORMATS for d in documents):
            done = iter([(task, [*map(_checked, results)]) for task, results in done])
        if progress and worthwhile:
            done = stack.enter_context(closing(_shown(done)))
        for task, results in done:
            yield from _large(task, results, done) if task.large else _small(task, results)
            packer.written(task)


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
    return isinstance(task, Task) and any(e.piece and e.piece.format in PARSED_FORMATS for e in task.entries)


def _run(
    tasks: Iterable[Task | DistgraphError], runner: Runner, choice: ParserChoice
) -> Iterator[tuple[Task, _Results]]:
    started: deque[tuple[Task, Callable[[], _Results]]] = deque()

    def finish(keep: int) -> Iterator[tuple[Task, _Results]]:
        while len(started) > keep:
            task, result = started.popleft()
            yield task, result()

    for task in tasks:
        if not isinstance(task, Task):
            yield from finish(0)
            raise task
        work = partial(analyse_pieces, [entry.piece for entry in task.entries if entry.piece], choice)
        started.append((task, runner.start(work) if task.work else work))
        yield from finish(runner.ahead)
    yield from finish(0)


def _small(task: Task, results: _Results) -> Iterator[_Write]:
    write: _Write = []
    remaining = iter(results)
    for id, digest, parser, piece in task.entries:
        if piece is None:
            write.append(Unchanged(id))
        elif isinstance(sentences := next(remaining), InputError):
            if write:
                yield write
            raise sentences
        else:
            write.append(Analysed(id, digest, parser, [sentences]))
    yield write


def _large(first: Task, results: _Results, done: Iterator[tuple[Task, _Results]]) -> Iterator[_Write]:
    def parts(task: Task, sentences: list[Sentence]) -> Iterator[list[Sentence]]:
        yield sentences
        while task.more:
            task, (result,) = next(done)
            yield _checked(result)

    id, digest, parser, _ = first.entries[0]
    lazy = parts(first, _checked(results[0]))
    yield [Analysed(id, digest, parser, filter(None, lazy))]
    deque(lazy, maxlen=0)  # whatever the store had no use for


def _checked(result: list[Sentence] | InputError) -> list[Sentence]:
    if isinstance(result, InputError):
        raise result
    return result


def _shown(done: Iterable[tuple[Task, _Results]]) -> Generator[tuple[Task, _Results], None, None]:
    """A bar for each large document, whose size is known, and a running count for small ones."""
    from tqdm import tqdm

    with tqdm(unit=" sentences", unit_scale=True, leave=False) as bar:
        start, parts = 0.0, 0
        for task, results in done:
            bar.update(sum(len(result) for result in results if isinstance(result, list)))
            if task.large:
                parts += 1
                bar.total = bar.n + (bar.n - start) * task.more // parts
                bar.set_description(task.entries[0].id[-30:], refresh=False)
            else:
                bar.total, bar.desc = None, ""
            if not task.more:
                start, parts = bar.n, 0
            yield task, results
