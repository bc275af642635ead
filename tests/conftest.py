import uuid

import pytest
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, settings

from distgraph import Memory
from distgraph_service.api import create_app

pytest_plugins = ["tests.neo4j_server", "tests.browser"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    for name in ("DB", "NAME", "API_KEY", "NO_API_KEY", "ALLOWED_HOSTS", "PARSER", "MODEL", "TIME_LIMIT"):
        monkeypatch.delenv(f"DISTGRAPH_{name}", raising=False)


@pytest.fixture(params=["sqlite", "neo4j"])
def new_place(request, tmp_path):
    """Makes the `db` and `name` keywords of a memory that does not exist yet, once for each kind of store."""
    if request.param == "sqlite":
        return lambda: {"db": str(tmp_path / f"{uuid.uuid4().hex}.db")}
    uri = request.getfixturevalue("neo4j_uri")
    return lambda: {"db": uri, "name": f"test_{uuid.uuid4().hex}"}


@pytest.fixture
def stored(new_place):
    """An empty memory, once in each kind of store."""
    with Memory(**new_place()) as memory:
        yield memory


@pytest.fixture
def memory(tmp_path):
    """An empty memory in a file."""
    with Memory(tmp_path / "memory.db") as memory:
        yield memory


@pytest.fixture
def client(memory):
    """The HTTP API over `memory`."""
    memory.create()
    with TestClient(create_app(memory), base_url="http://localhost") as client:
        yield client
