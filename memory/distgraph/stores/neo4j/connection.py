"""Talk to the server: run queries, take a memory's lock, retry briefly, and translate the driver's errors."""

import os
import random
import time
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from distgraph.errors import DamagedError, InputError, StoreError
from distgraph.stores.base import addressed, check_format

T = TypeVar("T")

FAULTS = (exceptions.Neo4jError, exceptions.DriverError, OSError)

_CONNECT = 4.0  # seconds for a server to answer a new or idle connection
_RETRY = 2.0  # seconds for which a fault that may pass is tried again

# Two sessions can race to create one constraint, and a read can meet a node that a commit is deleting.
_RACES = ("EquivalentSchemaRuleAlreadyExists", "AlreadyExists", "IndexNotFound", "EntityNotFound")

DROPPING = "dropping"  # in place of the mark of an unfinished copy
STATE = "MATCH (m:DistgraphMemory {memory: $memory}) RETURN properties(m)"
# Neo4j's idiom for taking a node's lock without changing it. The properties are read after that.
LOCK = "MATCH (m:DistgraphMemory {memory: $memory}) SET m.locked = true REMOVE m.locked RETURN properties(m)"


class Run(Protocol):
    """Runs a query, in which `$memory` is the memory's name, and returns its rows."""

    def __call__(self, query: str, /, **parameters: Any) -> list[neo4j.Record]: ...


class Connection:
    """One memory's way to its server. Nothing is sent until the first query."""

    def __init__(self, uri: str, memory: str, copy_mark: str | None = None) -> None:
        """`copy_mark` names the copy that this connection makes; see `filling`."""
        if "@" in uri:
            raise InputError(
                "a Neo4j address must not hold credentials; set NEO4J_USERNAME and NEO4J_PASSWORD instead"
            )
        self.uri = uri
        self.memory, self.copy_mark = memory, copy_mark
        self.address = addressed(uri, memory)
        self._database = os.environ.get("NEO4J_DATABASE") or None
        self.user = os.environ.get("NEO4J_USERNAME") or "neo4j"
        password = os.environ.get("NEO4J_PASSWORD")
        self._auth = neo4j.basic_auth(self.user, password) if password else None
        self._open()

    def run(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run a query in a transaction of its own. It may run twice, so twice must be harmless."""

        def attempt() -> list[neo4j.Record]:
            with self.session() as session:
                result = session.run(query, parameters, memory=self.memory)
                rows = list(result)
                # Naming the user's home database from now on can save a round trip.
                self._database = self._database or result.consume().database
                return rows

        return self._retried(attempt)

    def locked(self, work: Callable[[Run, dict[str, Any]], T], any_copy: bool = False) -> T:
        """Do `work` in one transaction, which holds the memory's lock and is given its properties.

        Writers that share frequent words would deadlock without this lock. If the answer to a commit
        is lost, `work` runs again, and must see for itself whether that commit took place.
        """

        def attempt() -> T:
            with self.session() as session, session.begin_transaction() as transaction:

                def run(query: str, /, **parameters: Any) -> list[neo4j.Record]:
                    return list(transaction.run(query, parameters, memory=self.memory))

                return work(run, self.state(run(LOCK), any_copy))

        return self._retried(attempt)

    def look(self) -> dict[str, Any]:
        """The memory's properties, without waiting for a commit that is being applied."""
        return self.state(self.run(STATE))

    def state(self, rows: list[neo4j.Record], any_copy: bool = False) -> dict[str, Any]:
        """The memory's properties, from the rows of `LOCK` or `STATE`. Another's unfinished copy is refused."""
        if not rows:
            raise StoreError(f"{self.address} has been deleted")
        check_format(self.address, rows[0][0]["format"])
        if rows[0][0].get("unfinished") == DROPPING and not (any_copy and self.copy_mark is None):
            raise StoreError(f"{self.address} is being dropped. If that was stopped, drop it again.")
        if rows[0][0].get("unfinished") != self.copy_mark and not any_copy:
            raise StoreError(
                f"{self.address} is taken by a copy that has not finished. If that was stopped, run it again."
            )
        return dict(rows[0][0])

    @contextmanager
    def unpacking(self) -> Iterator[None]:
        """Around the decoding of a part."""
        try:
            yield
        except (ValueError, TypeError, zlib.error) as error:
            raise DamagedError(self.address, "a part of a document cannot be unpacked") from error

    @contextmanager
    def session(self) -> Iterator[neo4j.Session]:
        """A session with the server that takes writes, as a follower's answers could be out of date."""
        if self._process != os.getpid() or not self._closer.alive:
            self._open()  # a forked child must leave its parent's sockets alone
        with self._driver.session(database=self._database, fetch_size=-1) as session:
            yield session

    def close(self) -> None:
        """Close the sockets. A later query opens new ones."""
        self._closer()

    def _open(self) -> None:
        try:
            address = urlsplit(self.uri)
            if not address.hostname or address.port == 0:
                raise ValueError("it needs a host, as in neo4j://localhost:7687")
            if address.path.strip("/"):
                raise ValueError("it has a path; name a database in NEO4J_DATABASE")
            driver = neo4j.GraphDatabase.driver(
                self.uri,
                auth=self._auth,
                connection_timeout=_CONNECT,
                connection_acquisition_timeout=_CONNECT,
                liveness_check_timeout=1.0,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ValueError, exceptions.ConfigurationError) as error:
            raise InputError(f"{self.uri} is not a Neo4j address: {error}") from error
        self._driver, self._process = driver, os.getpid()
        self._closer = weakref.finalize(self, _close, driver, self._process)

    def _retried(self, attempt: Callable[[], T]) -> T:
        # The driver's own retries last 30 s, and leave out a commit whose answer was lost.
        deadline = None
        while True:
            try:
                return attempt()
            except FAULTS as error:
                deadline = deadline or time.monotonic() + _RETRY
                if not _may_pass(error) or time.monotonic() > deadline:
                    raise StoreError(self._explain(error)) from error
                time.sleep(random.SystemRandom().uniform(0.02, 0.2))

    def _explain(self, error: Exception) -> str:
        if isinstance(error, exceptions.Neo4jError):
            if isinstance(error, exceptions.AuthError) or "AuthenticationRateLimit" in str(error.code):
                cause = f'refused the password of "{self.user}"' if self._auth else "needs a password"
                return f"Neo4j at {self.uri} {cause}. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            return f"cannot use {self.address}: {error.message} ({error.code})"
        reason = str(error).partition("\n")[0].rstrip(":.")
        return f"cannot reach Neo4j at {self.uri}: {reason}. Check that it is running at that address."


def _may_pass(error: Exception) -> bool:
    if isinstance(error, exceptions.Neo4jError):
        return error.is_retryable() or str(error.code).endswith(_RACES)
    return isinstance(error, exceptions.ServiceUnavailable | exceptions.SessionExpired)


def _close(driver: neo4j.Driver, process: int) -> None:
    if os.getpid() == process:
        driver.close()
