"""What must stay true of the Compose file, which no test can start."""

import re

import yaml

from tests.neo4j_server import VERSION
from tests.support import ROOT

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_every_port_is_on_loopback_as_the_api_has_no_key():
    assert {port.split(":")[0] for service in SERVICES.values() for port in service["ports"]} == {"127.0.0.1"}


def test_the_server_is_the_version_that_is_tested():
    assert SERVICES["neo4j"]["image"] == f"neo4j:{VERSION}-community"


def test_every_setting_that_users_are_told_of_is_passed_on():
    passed = "".join(value for service in SERVICES.values() for value in service["environment"].values())
    names = re.findall(r"(\w+)=", (ROOT / ".env.example").read_text())
    assert "DISTGRAPH_API_KEY" in names
    assert [name for name in names if "${" + name not in passed] == []
