"""A real Neo4j for tests and benchmarks. As a pytest plugin it provides `neo4j_uri`.

To keep one running between test runs:

    python -m tests.neo4j_server FOLDER
"""

import argparse
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
import pytest

from tests.support import unavailable

VERSION = "5.26.30"
BROWSER_VERSION = "5.24.0"
PASSWORD = "only-for-tests"

_POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>distgraph</groupId><artifactId>server</artifactId><version>1</version><dependencies>
<dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version></dependency>
<dependency><groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId>
<version>{BROWSER_VERSION}</version></dependency>
</dependencies></project>"""


class Server:
    """Neo4j and its Browser on loopback, run from the jars on Maven Central. The data stays in `home`."""

    def __init__(self, home, heap="1g", page_cache="256m", brief=True):
        """A `brief` server skips Java's slow optimising compiler, which a short life never repays."""
        self.home = Path(home).resolve()
        bolt, http = _free_ports(2)
        self.uri = f"bolt://127.0.0.1:{bolt}"
        self.browser = f"http://127.0.0.1:{http}/browser/"
        self._ports = (bolt, http)
        self._options = [f"-Xms{heap}", f"-Xmx{heap}"]
        self._options += ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"] if brief else []
        self._process = None
        settings = {
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": f"127.0.0.1:{bolt}",
            "server.bolt.advertised_address": f"127.0.0.1:{bolt}",
            "server.http.enabled": "true",
            "server.http.listen_address": f"127.0.0.1:{http}",
            "server.memory.pagecache.size": page_cache,
            "db.tx_log.preallocate": "false",
            "db.tx_log.rotation.retention_policy": "keep_none",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
        }
        (self.home / "conf").mkdir(parents=True, exist_ok=True)
        (self.home / "conf/neo4j.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))

    def start(self):
        """Return once the database answers."""
        if not (self.home / "data/dbms").exists():
            admin = self._java("org.neo4j.cli.AdminTool", "dbms", "set-initial-password", PASSWORD)
            assert admin.wait() == 0, self._log()
        self._process = self._java(
            "org.neo4j.server.CommunityEntryPoint",
            f"--home-dir={self.home}",
            f"--config-dir={self.home / 'conf'}",
            "--console-mode",
        )
        deadline = time.monotonic() + 300
        while not all(map(_listens, self._ports)):
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"Neo4j did not start:\n{self._log()}")
            time.sleep(0.1)
        return self

    def load(self, folder):
        """Before the first start: run the bulk importer on a folder of its files."""
        admin = self._java("org.neo4j.cli.AdminTool", "database", "import", "full", "@arguments", cwd=folder)
        assert admin.wait() == 0, self._log()
        return self

    @property
    def pid(self):
        return self._process.pid

    def send(self, number):
        """Send the server a signal."""
        self._process.send_signal(number)

    def kill(self):
        """Stop as a crash would."""
        self._process.kill()
        self._process.wait()

    def stop(self):
        """Stop in good order, so that the next start has nothing to recover."""
        self._process.terminate()
        self._process.wait()

    def _java(self, *arguments, cwd=None):
        opened = [
            f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")
        ]
        with (self.home / "console.log").open("ab") as log:
            return subprocess.Popen(
                ["java", *self._options, *opened, "-cp", str(jars() / "*"), *arguments],
                env={**os.environ, "NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")},
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def _log(self):
        return (self.home / "console.log").read_text()[-4000:]


def jars():
    """The server's jars. They are under the GPL, so they are fetched into a cache and never committed."""
    folder = platformdirs.user_cache_path("distgraph-tests") / f"neo4j-{VERSION}-browser-{BROWSER_VERSION}"
    if not shutil.which("java") or not (folder.exists() or shutil.which("mvn")):
        unavailable("no Neo4j to test with: this needs Java 17 and Maven (or NEO4J_TEST_URI, or Docker)")
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            Path(scratch, "pom.xml").write_text(_POM)
            command = ["mvn", "-B", "-q", "dependency:copy-dependencies", "-DoutputDirectory=jars"]
            maven = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
            if maven.returncode:
                unavailable(f"Maven could not fetch Neo4j:\n{maven.stdout[-2000:]}")
            with suppress(OSError):  # another run got there first
                Path(scratch, "jars").rename(folder)
    return folder


@contextmanager
def running(home, **options):
    """A server whose data is thrown away."""
    server = Server(home, **options).start()
    try:
        yield server
    finally:
        server.kill()
        shutil.rmtree(home)


@pytest.fixture(scope="session")
def own_neo4j(tmp_path_factory):
    """A server that this test run started, so that a test may stop it, as long as it starts it again."""
    with running(tmp_path_factory.mktemp("neo4j")) as server:
        yield server


@pytest.fixture(scope="session")
def neo4j_uri(request):
    """The address of a server that tests share, each under a name of its own. Sets the credentials."""
    if uri := os.environ.get("NEO4J_TEST_URI"):
        yield uri
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_USERNAME", "neo4j")
        patch.setenv("NEO4J_PASSWORD", PASSWORD)
        if _docker_runs():
            from testcontainers.community.neo4j import Neo4jContainer

            container = Neo4jContainer(f"neo4j:{VERSION}", username="neo4j", password=PASSWORD)
            with container.with_env("NEO4J_dbms_usage__report_enabled", "false"):
                yield container.get_connection_url()
        else:
            yield request.getfixturevalue("own_neo4j").uri


def _docker_runs():
    return (
        bool(shutil.which("docker"))
        and not subprocess.run(["docker", "info"], capture_output=True).returncode
    )


def _free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [held.getsockname()[1] for held in sockets]
    for held in sockets:
        held.close()
    return ports


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main():
    parser = argparse.ArgumentParser(description="Run a Neo4j on loopback until Ctrl-C.")
    parser.add_argument("folder", help="where its data is kept")
    parser.add_argument("--heap", default="1g")
    parser.add_argument("--page-cache", default="1g")
    arguments = parser.parse_args()
    server = Server(arguments.folder, arguments.heap, arguments.page_cache, brief=False).start()
    print(f"export NEO4J_TEST_URI={server.uri} NEO4J_USERNAME=neo4j NEO4J_PASSWORD={PASSWORD}")
    print(f"# Neo4j Browser: {server.browser}", flush=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        signal.pause()
    server.stop()


if __name__ == "__main__":
    main()
