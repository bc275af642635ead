"""The Neo4j store. `schema` describes what it keeps in the database."""

from distgraph.stores.neo4j.store import Neo4jStore

__all__ = ["Neo4jStore"]
