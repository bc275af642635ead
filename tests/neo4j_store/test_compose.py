"""What must stay true of the Compose file, which no test can start."""

import yaml

from tests.neo4j_server import VERSION
from tests.support import ROOT

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_every_port_is_on_loopback_as_the_api_has_no_key():
    assert {port.split(":")[0] for service in SERVICES.values() for port in service["ports"]} == {"127.0.0.1"}


def test_the_server_is_the_version_that_is_tested():
    assert SERVICES["neo4j"]["image"] == f"neo4j:{VERSION}-community"
