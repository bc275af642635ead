"""Delete a whole memory, which takes many transactions. It is marked first, so that nobody sees a part of it."""

from distgraph.stores.neo4j.connection import DROPPING, Connection

# Parents go before their children, so that no transaction has to cut all the edges of a hub.
_LABELS = ("Sentence", "Document", "Draft", "Part", "Phrase", "Form", "Word", "Commit", "Memory")


def drop(connection: Connection) -> None:
    """One that was stopped is finished by the next."""
    mark = "MATCH (m:DistgraphMemory {memory: $memory}) SET m.unfinished = $mark"
    connection.locked(lambda run, _: run(mark, mark=DROPPING), any_copy=True)
    for label in _LABELS:
        connection.run(
            f"""MATCH (n:Distgraph{label} {{memory: $memory}})
                CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF {100 if label == "Word" else 2000} ROWS"""
        )
