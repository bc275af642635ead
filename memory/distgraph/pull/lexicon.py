"""What a memory knows of its words, asked of the server one word at a time."""

from collections import Counter
from collections.abc import Mapping, Sequence

from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.schema import pair_key, text_key
from distgraph_ingest.tree import Tree, fold, tag_of

_FORMS = """
CALL () {
  MATCH (n:DistgraphForm) USING INDEX n:DistgraphForm(key) WHERE n.key STARTS WITH $key RETURN n
  UNION MATCH (n:DistgraphForm {spelling: $key}) USING INDEX n:DistgraphForm(spelling) RETURN n
} RETURN collect([n.text, n.word, n.pos, n.count])"""

_OF_LENGTH = """
MATCH (n:DistgraphWord {memory: $memory}) WHERE $length - 2 <= size(n.text) <= $length + 2
RETURN collect(n.text), collect(n.count)"""


class PulledLexicon:
    """A `Lexicon` for one state of the memory. It remembers what it has asked."""

    def __init__(self, run: Run, memory: str) -> None:
        self._run, self._memory = run, memory
        self._forms: dict[str, list[tuple[str, str, str, int]]] = {}
        self._of_length: dict[int, list[str]] = {}
        self._frequencies: dict[str, int] = {}

    def frequency(self, word: str) -> int:
        return self._frequencies.get(word) or sum(self.parts_of_speech(word).values())

    def readings(self, form: str) -> Mapping[str, int]:
        counts: Counter[str] = Counter()
        for spelling, word, _, count in self._about(form):
            counts[word] += count * (spelling == form)
        return +counts

    def parts_of_speech(self, word: str) -> Mapping[str, int]:
        counts: Counter[str] = Counter()
        for _, lemma, tag, count in self._about(word):
            counts[tag] += count * (lemma == word)
        return +counts

    def occurrences(self, tree: Tree) -> int:
        if tag := tag_of(tree):
            return self.parts_of_speech(tree[0][0]).get(tag, 0)
        if len(tree) == 1:
            return self.frequency(tree[0][0])
        (key,) = fold(tree, lambda word: text_key(self._memory, word.text), lambda a, b, _: pair_key(a, b))
        rows = self._run("MATCH (n:DistgraphPhrase {key: $key}) RETURN n.count", key=key)
        return sum(count for (count,) in rows)

    def spelled_like(self, spelling: str, edits: int) -> Sequence[str]:
        """A near spelling is at most two edits away, and so within two letters of the same length."""
        length = len(spelling)
        if length not in self._of_length:
            self._of_length[length], counts = self._run(_OF_LENGTH, length=length)[0]
            self._frequencies.update(zip(self._of_length[length], counts, strict=True))
        return self._of_length[length]

    def _about(self, text: str) -> list[tuple[str, str, str, int]]:
        """Every form that has this text as its spelling or as its word."""
        if text not in self._forms:
            self._forms[text] = self._run(_FORMS, key=text_key(self._memory, text))[0][0]
        return self._forms[text]
