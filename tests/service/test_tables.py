"""Each table is the same through the library, the command and HTTP, as JSON and as CSV."""

import io
import json
import shlex

import pandas
import pytest
from click.testing import CliRunner

from distgraph import to_csv
from distgraph_service.cli import main
from tests.support import A, B, C

EARLY = "where=year<2000"
QUERIES = {
    "concordance slice --slot objects": (
        "concordance?query=slice&slot=objects",
        lambda m: m.concordance("slice", slot="objects"),
    ),
    "complete 'chef ? ?' --where year<2000": (
        f"complete?frame=chef ? ?&{EARLY}",
        lambda m: m.subset("year<2000").complete("chef ? ?"),
    ),
    "controls chef bread --percentile 50": (
        "controls?source=chef&target=bread&percentile=50",
        lambda m: m.controls("chef", "bread", percentile=50),
    ),
    "keywords --where year<2000": (f"keywords?{EARLY}", lambda m: m.subset("year<2000").keywords()),
    "words --where year<2000": (
        f"words?limit=9999&{EARLY}",
        lambda m: m.subset("year<2000").words(limit=None),
    ),
    "related knife - bread + cheese": (
        "related?source=knife %2B cheese&negative=bread",
        lambda m: m.related("knife - bread + cheese"),
    ),
    "sketch slice --where year<2000 --versus-where year>2000": (
        f"sketch?word=slice&{EARLY}&versus_where=year>2000",
        lambda m: m.subset("year<2000").sketch("slice", versus=m.subset("year>2000")),
    ),
}


@pytest.fixture(autouse=True)
def years(memory):
    for id, text, year in (("a", A, 1990), ("=b", B, 1990), ("c", C, 2020)):
        memory.add(text, id, metadata={"year": year})


def printed(memory, line, input=None):
    result = CliRunner().invoke(
        main, [*shlex.split(line), "--db", memory.address], input, catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("command", QUERIES)
def test_every_door_gives_the_same_table(memory, client, command):
    address, ask = QUERIES[command]
    result = ask(memory)
    assert printed(memory, f"{command} --csv") == client.get(f"/{address}&format=csv").text == to_csv(result)
    assert json.loads(printed(memory, f"{command} --json")) == client.get(f"/{address}").json()
    frame = pandas.DataFrame(result if isinstance(result, list) else result.rows())
    assert pandas.read_csv(io.StringIO(to_csv(result))).shape == frame.shape
    assert len(frame) > 1


def test_a_matrix(memory, client):
    served = client.post("/matrix?format=csv", json={"sources": ["chef", "soup"], "targets": ["knife"]}).text
    assert served == printed(memory, "matrix --file - --target knife --csv", "chef\r\n\r\nsoup\n")
    assert served.splitlines()[::2] == ["source,target,score", "soup,knife,"]


def test_a_page_has_its_total_and_a_formula_stays_text(client):
    page = client.get("/concordance?query=with&limit=1&format=csv")
    assert page.headers["X-Total-Count"] == "3"
    assert ",'=b," in page.text


@pytest.mark.parametrize(
    "address",
    [
        "relatedness?source=chef&target=bread",
        "explain?source=chef&target=bread",
        "stats?",
        "spread?cue=chef",
        "neighbourhood?node=chef",
    ],
)
def test_any_query_takes_a_filter(memory, client, address):
    narrowed = client.get(f"/{address}&{EARLY}").json()
    assert narrowed != client.get(f"/{address}").json()
    memory.forget("c")
    assert narrowed == client.get(f"/{address}").json()
