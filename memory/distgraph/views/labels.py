"""Name nodes by their text, so that no two share a name and a name leads back to its node.

A phrase is written as users type it, `(chef (slice bread))`. A word stands bare, unless it could be taken for
something else, in which case it is a JSON string: `"New York"`.
"""

import json
import re

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.kernels import borrowing, inlined, wide
from distgraph.arrays.network import Network
from distgraph.arrays.rows import row
from distgraph.arrays.tables.constituents import find_phrase
from distgraph.arrays.types import Ids, Integers

OPEN, SPACE, CLOSE, END = -1, -2, -3, -4  # beside word numbers, the pieces of a label

_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")  # XML cannot hold most of these
# The last case is what a word such as `=1` looks like in a CSV file, once it has its apostrophe.
_AMBIGUOUS = re.compile(rf"""[\s()]|{_INVISIBLE.pattern}|^"|^'[=+\-@]""")
_TOKEN = re.compile(r'"(?:[^"\\]|\\["\\bfnrt]|\\u[0-9a-f]{4})*"|[()]|[^\s()]+')


class Labels:
    """Writes the labels of one graph's nodes."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._pieces = graph, _Pieces(graph.words.texts)

    def of(self, nodes: Integers | list[int]) -> list[str]:
        """The label of each node."""
        return "".join(map(self._pieces.__getitem__, spell(self._graph, nodes).tolist())).split("\n")[:-1]


class _Pieces(dict[int, str]):
    def __init__(self, words: list[str]) -> None:
        super().__init__({OPEN: "(", SPACE: " ", CLOSE: ")", END: "\n"})
        self._words = words

    def __missing__(self, word: int) -> str:
        text = self._words[word]
        if _AMBIGUOUS.search(text):
            text = _INVISIBLE.sub(
                lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False)
            )
        self[word] = text
        return text


def spell(graph: Graph, nodes: Integers | list[int]) -> Ids:
    """The pieces of these nodes' labels, each ending in END."""
    waiting, done = np.ascontiguousarray(nodes, np.int32), [np.empty(0, np.int32)]
    room = 64 * len(waiting)
    while len(waiting):
        pieces = np.empty(room, np.int32)
        spelled, used = _spell(graph.network, graph.first_phrase, waiting, pieces)
        done.append(pieces[:used])
        waiting, room = waiting[spelled:], 2 * room
    return np.concatenate(done)


def find(graph: Graph, label: str) -> int:
    """The node with exactly this label, or -1."""
    stack: list[int] = []
    for token in _TOKEN.findall(label):
        if token == ")" and len(stack) > 1:
            right = stack.pop()
            stack[-1] = graph.network.phrase(stack[-1], right)
        elif token != "(":
            try:
                word = json.loads(token) if token[0] == '"' else token
            except ValueError:
                return -1
            number = graph.words.get(word, -1)  # an added full stop has edges, but no frequency
            is_there = graph.lexicon.frequency(word) or (
                number >= 0 and len(graph.network.edges.columns(number))
            )
            stack.append(number if is_there else -1)
    return stack[0] if len(stack) == 1 and stack[0] >= 0 and Labels(graph).of(stack) == [label] else -1


@inlined
def children(network: Network, phrase: int) -> tuple[int, int]:
    """The left and right child of a phrase that occurs."""
    neighbours = row(network.edges, phrase)[0]
    low = wide(neighbours[0])
    high = wide(neighbours[1]) if len(neighbours) > 1 and neighbours[1] < phrase else low
    return (low, high) if find_phrase(network.phrases, low, high) == phrase else (high, low)


@borrowing
def _spell(network: Network, first_phrase: int, nodes: Ids, pieces: Ids) -> tuple[int, int]:
    """How many nodes fitted, and in how many pieces. What is still to be written is a stack at the far end."""
    used = 0
    for index in range(len(nodes)):
        out, top = used, len(pieces) - 2
        if out > top:
            return index, used
        pieces[top], pieces[top + 1] = nodes[index], END
        while top < len(pieces):
            piece = wide(pieces[top])
            top += 1
            if piece >= first_phrase:
                if top - out < 5:
                    return index, used
                top -= 4
                pieces[top], pieces[top + 2] = children(network, piece)
                pieces[top + 1], pieces[top + 3], piece = SPACE, CLOSE, OPEN
            pieces[out] = piece
            out += 1
        used = out
    return len(nodes), used
