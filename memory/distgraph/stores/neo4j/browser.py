"""A link that opens Neo4j Browser on a memory."""

import json
import os
from urllib.parse import quote, urlencode, urlsplit

from distgraph.stores.neo4j.connection import Connection

# It needs no word, so it shows something of any memory: one short sentence, from its document down to its words.
_QUERY = """\
MATCH (s:DistgraphSentence {{memory: {name}}}) WITH s LIMIT 200
OPTIONAL MATCH (s)-[:ROOT]->(root)
WITH s, root ORDER BY root IS NULL, abs(size(root.text) - 35), s.position LIMIT 1
OPTIONAL MATCH document = ()-[:CONTAINS]->(s)
OPTIONAL MATCH tree = (s)-[:ROOT]->()-[:HAS*0..]->(:DistgraphWord)
RETURN document, tree"""
# A co-occurrence graph has no trees, and a memory of format 1 no sentences.
_WORD_QUERY = """\
MATCH (word:DistgraphWord {{memory: {name}}}) WITH word ORDER BY word.count DESC LIMIT 1
MATCH path = (word)-[edge:HAS|NEAR]-() WITH path, edge ORDER BY edge.count DESC LIMIT 12
RETURN path"""


def browser_link(connection: Connection) -> str:
    """A link that fills in the server and a first query.

    `NEO4J_BROWSER_URL` says where the Browser is, if not on the server's usual port. Where users reach the
    server by another address than this process does, it can give that too, as `?dbms=`.
    """
    server = urlsplit(connection.uri)
    host = f"[{server.hostname}]" if ":" in (server.hostname or "") else server.hostname
    usual = f"https://{host}:7473/browser/" if "+s" in server.scheme else f"http://{host}:7474/browser/"
    page, _, given = (os.environ.get("NEO4J_BROWSER_URL") or usual).partition("?")
    user = quote(connection.user, safe="")
    dbms = given or urlencode({"dbms": f"{server.scheme}://{user}@{server.netloc}"})
    literal = json.dumps(connection.memory, ensure_ascii=False)
    state = connection.look()
    query = _QUERY if state["format"] > 1 and "constituent" in state["settings"] else _WORD_QUERY
    return f"{page}?{dbms}&cmd=edit&arg={quote(query.format(name=literal), safe='')}"
