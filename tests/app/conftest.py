"""Our own server on the loopback address, and a client that does what the page's script does."""

import http.client
import json
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from bs4 import BeautifulSoup

from rocwise.app.server import Server

SAMPLES = Path(__file__).parents[1] / "data" / "samples"


class Client:
    """One tab. ``form`` holds the values of its controls, and ``page`` the latest answer."""

    def __init__(self, server):
        self.url, self.tab, self.form = urlsplit(server.address), "", {}
        self.tab = BeautifulSoup(self.send("")[1], "html.parser").body["data-tab"]

    def send(self, path, body=None, headers=None, **query):
        path = path if path.startswith("/") else self.url.path + path
        target = f"{path}?{urlencode({'tab': self.tab} | query)}"
        connection = http.client.HTTPConnection(self.url.netloc, timeout=60)
        try:
            connection.request("GET" if body is None else "POST", target, body, headers or {})
            answer = connection.getresponse()
            self.headers = answer.headers
            return answer.status, answer.read()
        finally:
            connection.close()

    def open(self, content, name="t.csv", **how):
        """Upload a table, and give the error if there is one."""
        content = content.encode() if isinstance(content, str) else content
        status, body = self.send("table", content, name=name, **how)
        return self.choose({}) if status == 200 else json.loads(body)

    def attach(self, field, name, content):
        assert self.send("file", content, field=field, name=name)[0] == 200
        return self.choose({field: name})

    def open_sample(self, name):
        return self.open((SAMPLES / name).read_bytes(), name)

    def choose(self, changes, path="form", **query):
        """Change some controls and send the form. Give the error if there is one."""
        self.form |= changes
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        query["kind"] = "".join(self.form.get("kind", ""))
        status, body = self.send(path, urlencode(self.form, doseq=True), kind, **query)
        if status != 200:
            return json.loads(body)
        self.page, self.form = BeautifulSoup(body, "html.parser"), {}
        for control in self.page.select("[name]:is(select, input)"):
            if control.get("type") not in ("radio", "checkbox") or control.has_attr("checked"):
                chosen = control.select_one("[selected]") or control.find("option") or control
                self.form.setdefault(control["name"], []).append(chosen["value"])
        return None

    def analyse(self, changes=(), **query):
        return self.choose(dict(changes), "analysis", **query)

    def texts(self, selector):
        return [" ".join(each.get_text(" ").split()) for each in self.page.select(selector)]


@pytest.fixture
def server():
    with Server(lang="en") as running:
        yield running


@pytest.fixture
def page(server, page):
    """The tab closes before the server, or what it is still loading would count as its error."""
    return page


@pytest.fixture
def new_client(server):
    return lambda: Client(server)


@pytest.fixture
def client(new_client):
    return new_client()


@pytest.fixture
def visitor(driver, server):
    from tests.app.visitor import Visitor

    yield Visitor(driver, server.address)
    driver.get("about:blank")
