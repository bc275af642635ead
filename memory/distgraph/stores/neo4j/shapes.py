"""The properties of the nodes that are written in bulk. Both Cypher and the importer's files are made from these."""

from typing import NamedTuple

NAME = 28  # characters that fit in Neo4j Browser's circle


class Shape(NamedTuple):
    """A node is given as a row, with a value for each of `columns`. It also gets `memory`, and perhaps a `name`."""

    labels: tuple[str, ...]
    columns: dict[str, str]  # each property, and its type as the importer calls it
    is_named: bool = True  # after its `text`; Neo4j Browser takes `name` as a caption

    @property
    def label(self) -> str:
        return "".join(f":{label}" for label in self.labels)

    @property
    def properties(self) -> str:
        """A Cypher map, from `row`."""
        values = {name: f"row[{at}]" for at, name in enumerate(self.columns)}
        named = {"name": f"left({values['text']}, {NAME})"} if self.is_named else {}
        return "{" + ", ".join(f"{k}: {v}" for k, v in (named | values | {"memory": "$memory"}).items()) + "}"


_COUNTED = {"count": "long", "raw_strength": "long", "strength": "long", "key": "string", "text": "string"}

WORD = Shape(("Word", "DistgraphWord"), _COUNTED)
PHRASE = Shape(("Phrase", "DistgraphPhrase"), _COUNTED | {"head": "string", "heads": "string"})
FORM = Shape(
    ("DistgraphForm",),
    dict.fromkeys(("key", "spelling", "text", "word", "pos"), "string") | {"count": "long"},
    is_named=False,
)
SENTENCE = Shape(
    ("DistgraphSentence",),
    {"text": "string", "position": "long", "passage": "long", "heading": "string", "document": "long"},
)
