"""A link that opens Neo4j Browser on a memory."""

import json
import os
from urllib.parse import quote, urlencode, urlsplit

from distgraph.stores.neo4j.connection import split_address

# It needs no word, so it shows something of any memory.
_QUERY = """\
MATCH (word:DistgraphWord {{memory: {name}}})
WITH word ORDER BY word.count DESC LIMIT 10
CALL (word) {{ MATCH path = (word)-[:HAS|NEAR*1..2]-() RETURN path LIMIT 10 }}
RETURN path"""


def browser_link(address: str) -> str:
    """For a memory's `address`, a link that fills in the server and a first query.

    `NEO4J_BROWSER_URL` says where the Browser is, if not on the server's usual port. Where users reach the
    server by another address than this process does, it can give that too, as `?dbms=`.
    """
    uri, name = split_address(address)
    server = urlsplit(uri)
    host = f"[{server.hostname}]" if ":" in (server.hostname or "") else server.hostname
    usual = f"https://{host}:7473/browser/" if "+s" in server.scheme else f"http://{host}:7474/browser/"
    page, _, given = (os.environ.get("NEO4J_BROWSER_URL") or usual).partition("?")
    user = quote(os.environ.get("NEO4J_USERNAME") or "neo4j", safe="")
    dbms = given or urlencode({"dbms": f"{server.scheme}://{user}@{server.netloc}"})
    literal = json.dumps(name, ensure_ascii=False)
    return f"{page}?{dbms}&cmd=edit&arg={quote(_QUERY.format(name=literal), safe='')}"
