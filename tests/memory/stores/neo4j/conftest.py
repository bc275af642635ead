import secrets

import pytest

from distgraph.stores import open_store
from distgraph.stores.neo4j import parts
from tests.memory.stores.neo4j.support import CONSTITUENT
from tests.neo4j_server import PASSWORD


@pytest.fixture
def name():
    return secrets.token_hex(8)


@pytest.fixture
def store(neo4j_uri, name):
    store = open_store(neo4j_uri, name)
    store.create(CONSTITUENT)
    yield store
    store.close()


@pytest.fixture
def server(own_neo4j, monkeypatch):
    """A server that a test may stop or alter, with its credentials set."""
    monkeypatch.setenv("NEO4J_USERNAME", "neo4j")
    monkeypatch.setenv("NEO4J_PASSWORD", PASSWORD)
    return own_neo4j


@pytest.fixture
def tiny_transactions(monkeypatch):
    """A document of ten sentences is now a large one."""
    monkeypatch.setattr(parts, "PART_SIZE", 12)
    monkeypatch.setattr(parts, "TRANSACTION_SIZE", 30)
