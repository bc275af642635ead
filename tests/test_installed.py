"""The installed product, used from outside the checkout. CI runs this against the wheel as well."""

import re
import subprocess
import sysconfig
from pathlib import Path

import httpx

from tests.support import ROOT, A, serving


def test_the_command_is_on_the_path(tmp_path):
    program = Path(sysconfig.get_path("scripts"), "distgraph")
    assert (
        "version 0."
        in subprocess.run([program, "--version"], capture_output=True, text=True, cwd=tmp_path).stdout
    )


def test_the_main_job_and_the_explorer(tmp_path):
    with serving(cwd=tmp_path) as (url, _), httpx.Client(base_url=url, timeout=300) as http:
        assert url.startswith("http://127.0.0.1:")
        assert http.post("/ingest", content=A).json()["status"] == "added"
        assert (
            http.get("/relatedness", params={"source": "sliced the bread", "target": "knife"}).json()["score"]
            > 0
        )
        assert http.get("/health").json() == {"status": "ok"}
        files = re.findall(r'"/?(static/[^"]+)"', http.get("/").text)
        assert files
        assert {http.get(f"/{file}").status_code for file in files} == {200}


def test_the_saved_queries_are_included():
    installed = Path(sysconfig.get_path("data"), "share", "distgraph", "cypher")
    assert {path.name for path in installed.iterdir()} == {path.name for path in (ROOT / "cypher").iterdir()}
