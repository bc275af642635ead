"""What a memory is made of in Neo4j.

Every node has a `Distgraph…` label and a `memory` property, and nothing is matched without that label,
so other data in the database is never read or changed.

    (:DistgraphMemory)    identity, settings and the published state; also the lock that writers take
    (:DistgraphCommit)    an entry of the log that readers follow
    (:DistgraphDraft)     a document whose parts are on their way in or out
    (:DistgraphPart)      a bounded run of a document's passages, packed, with their trees

    (:DistgraphDocument)-[:CONTAINS]->(:DistgraphSentence)-[:ROOT]->(a phrase or a word)
    (:Phrase:DistgraphPhrase)-[:HAS]->(:Phrase:DistgraphPhrase or :Word:DistgraphWord)
    (:Word:DistgraphWord)-[:NEAR]->(:Word:DistgraphWord)     in a co-occurrence memory
    (:DistgraphForm)      how often a word had one spelling and part of speech

The invariant: the second group is the sum over all parts, since a part and its counts come and go in one
transaction. So the graph is that of the published documents exactly when there is no draft.
"""

from collections.abc import Callable
from hashlib import blake2b

from distgraph.stores.neo4j.connection import Connection

LONGEST_WORD = 2000  # characters of a word's `text`; at four bytes each, an index takes no more

_UNIQUE = {
    "Memory": "n.memory",
    "Commit": "n.memory, n.version",
    "Document": "n.handle",
    "Draft": "n.memory, n.document",
    "Part": "n.memory, n.document, n.first",
    "Word": "n.key",
    "Phrase": "n.key",
    "Form": "n.key",
}
_INDEXES = {
    "distgraph_document_key": "(n:DistgraphDocument) ON (n.memory, n.key)",
    "distgraph_form_spelling": "(n:DistgraphForm) ON (n.spelling)",
    "distgraph_sentence_place": "(n:DistgraphSentence) ON (n.memory, n.document, n.position)",
    "distgraph_word_text": "(n:DistgraphWord) ON (n.text)",
    "distgraph_phrase_text": "(n:DistgraphPhrase) ON (n.text)",
    "distgraph_near_key": "()-[n:NEAR]-() ON (n.distgraph_key)",
}


def install(connection: Connection, before_indexing_words: Callable[[], object]) -> None:
    """Create whichever constraints and indexes are missing, and wait until they can be used."""
    statements = {
        f"distgraph_{label.lower()}": ("CONSTRAINT", f"(n:Distgraph{label}) REQUIRE ({unique}) IS UNIQUE")
        for label, unique in _UNIQUE.items()
    } | {name: ("INDEX", pattern) for name, pattern in _INDEXES.items()}
    ready = {
        name
        for (name,) in connection.run("SHOW INDEXES YIELD name, state WHERE state = 'ONLINE' RETURN name")
    }
    for name, (kind, pattern) in statements.items():
        if name not in ready:
            if name == "distgraph_word_text":
                before_indexing_words()
            connection.run(f"CREATE {kind} {name} IF NOT EXISTS FOR {pattern}")
            connection.run("CALL db.awaitIndex($name, 3600)", name=name)


def text_key(memory: str, text: str) -> str:
    """A 128-bit key for text of any length: Neo4j cannot index a value of more than 8 kB."""
    return blake2b(f"{memory}\0{text}".encode(), digest_size=16, person=b"text").hexdigest()


def pair_key(left: str, right: str) -> str:
    """The key of a phrase, from those of its children. A billion keys collide with a chance of 1e-21."""
    return blake2b((left + right).encode(), digest_size=16, person=b"pair").hexdigest()
