"""The main path in Firefox. Playwright drives only its own build of that, so this uses Selenium."""

import os
import shutil
import socket

import httpx
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

from tests.support import A, serving


@pytest.fixture
def firefox():
    if not all(programs := [shutil.which("firefox"), shutil.which("geckodriver")]):
        pytest.skip("Firefox and geckodriver are not on the path")
    with socket.socket() as nowhere:  # whatever is not for this machine goes to a port where nothing listens
        nowhere.bind(("127.0.0.1", 0))
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        options.binary_location = os.path.realpath(programs[0])
        options.set_preference("network.proxy.type", 1)
        for scheme in ("http", "ssl"):
            options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
            options.set_preference(f"network.proxy.{scheme}_port", nowhere.getsockname()[1])
        with webdriver.Firefox(options, webdriver.FirefoxService(programs[1])) as driver:
            yield driver


def test_learn_ask_and_follow_a_citation(firefox, tmp_path):
    def found(selector):
        return WebDriverWait(firefox, 90, 0.05).until(
            lambda _: firefox.find_element(By.CSS_SELECTOR, selector)
        )

    with serving("--db", tmp_path / "memory.db") as (url, _):
        WebDriverWait(firefox, 300).until(lambda _: httpx.get(f"{url}/ready").is_success)
        firefox.get(f"{url}/?view=documents")
        found("textarea").send_keys(A)
        found("form.learn .primary").click()
        found(".done a").click()
        found("input[name=question]").send_keys("Who sliced the bread?", Keys.ENTER)
        assert found(".recalled mark").text == A
        assert found(".canvas canvas").size["height"] > 0
        found(".place a").click()
        assert found(".cited mark").text == A
