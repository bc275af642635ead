"""The README's examples give the output that it shows, and the docs' links lead somewhere."""

import doctest
import re
import shlex
import shutil
from itertools import pairwise

import httpx
import pytest

from distgraph import Memory, budget
from tests.support import ROOT, distgraph, serving

PAGES = {
    page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
README = PAGES[ROOT / "README.md"]


def curl(url, arguments):
    """What curl prints, for the few options that the README uses."""
    options = {flag: value for flag, value in pairwise(arguments) if flag in ("-X", "-H", "-d")}
    address = next(argument for argument in arguments if "localhost" in argument).replace(
        "localhost:8000", url
    )
    headers = [options["-H"].split(": ")] if "-H" in options else []
    method = options.get("-X", "POST" if "-d" in options else "GET")
    return httpx.request(method, address, content=options.get("-d"), headers=headers, timeout=300).text


def outputs(folder):
    """Each `$` command of the README, what it is shown to print, and what it does print."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    blocks = "".join(re.findall(r"```console\n(.*?)```", README, re.DOTALL))
    with serving("examples/corpus", cwd=folder) as (url, _):
        for example in re.split(r"^\$ ", blocks, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            program, *arguments = shlex.split(command)
            printed = curl(url, arguments) if program == "curl" else distgraph(*arguments, cwd=folder).stdout
            yield command, shown.strip(), printed.strip()


def test_the_commands(tmp_path):
    examples = list(outputs(tmp_path))
    assert len(examples) == README.count("\n$ ")
    for command, shown, printed in examples:
        assert shown, command
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


@pytest.mark.parametrize(
    "page", [page for page, text in PAGES.items() if ">>>" in text], ids=lambda page: page.name
)
def test_the_python(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted) == (0, PAGES[page].count(">>>"))


EXAMPLES = {
    found.name: found for found in doctest.DocTestFinder().find(Memory, "Memory", globs={"Memory": Memory})
}


@pytest.mark.parametrize(
    "name", [name for name, member in vars(Memory).items() if name[0] != "_" and callable(member)]
)
def test_each_method_has_an_example_that_runs(name):
    setting, own = EXAMPLES["Memory"], EXAMPLES[f"Memory.{name}"]
    assert own.examples
    both = doctest.DocTest(setting.examples + own.examples, {"Memory": Memory}, name, None, None, None)
    assert doctest.DocTestRunner().run(both).failed == 0


def test_the_example_of_a_budget():
    assert doctest.testmod(budget) == (0, 2)


def anchors(text):
    return {
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(PAGES[target]), f"{path}#{anchor}"
