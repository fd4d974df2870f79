"""Who is let in, where the data goes, and how the server starts and stops."""

import io
import json
import mimetypes
import random
import tempfile
import threading
import urllib.request
import webbrowser
import zipfile

import pytest

import rocwise.app
from rocwise.app import tabs
from rocwise.app.routes import MOST_BYTES
from rocwise.app.server import Server
from rocwise.errors import InputError, MissingExtraError


def table(marker):
    return f"ill,{marker}\n" + "".join(f"{i % 2},{i % 2 * 3 + i % 7}\n" for i in range(20))


@pytest.mark.parametrize("path", ["/", "/wrong/", "/assets/app.js", "/%E4%B8%AD/", "/quit"])
def test_an_address_without_the_token_is_refused(client, path):
    status, text = client.send(path)
    assert (status, b"lacks the right token" in text) == (403, True)
    assert client.url.path.strip("/").encode() not in text
    assert "令牌" in client.send(path, lang="zh")[1].decode()


@pytest.mark.parametrize(
    ("headers", "reason"),
    [
        ({"Host": "rocwise.invalid"}, b"answers only at 127.0.0.1"),
        ({"Host": "127.0.0.1"}, b"answers only at 127.0.0.1"),
        ({"Origin": "http://rocwise.invalid"}, b"another site"),
        ({"Origin": "http://127.0.0.1"}, b"another site"),
        ({"Origin": "null"}, b"another site"),
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_token(client, headers, reason):
    status, text = client.send("table", table("x").encode(), headers, name="t.csv")
    assert (status, reason in text) == (403, True)
    assert client.analyse()["error"] == "Open a table first."


def test_it_listens_on_loopback_and_nothing_is_cached(server, client):
    assert server._waitress.socket.getsockname()[0] == "127.0.0.1"
    assert client.send("", headers={"Origin": f"http://{client.url.netloc}"})[0] == 200
    assert client.headers["Cache-Control"] == "no-store"
    assert "default-src 'self'" in client.headers["Content-Security-Policy"]


def test_the_script_is_served_as_one_whatever_the_system_calls_it(monkeypatch, request):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    client = request.getfixturevalue("client")
    assert client.send("assets/app.js")[0] == 200
    assert client.headers.get_content_type() == "text/javascript"


def test_too_large_an_upload_is_refused_before_it_is_sent(client):
    status, text = client.send("table", b"", {"Content-Length": str(MOST_BYTES + 1)}, name="t.csv")
    assert (status, b"Too Large" in text) == (413, True)


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"PK\x03\x04 cut short", "damaged"), (b"", "no rows")],
    ids=["broken", "empty"],
)
def test_a_broken_file_is_refused_and_the_open_table_stays(client, content, reason):
    client.open(table("crp"))
    client.choose({"truth": "ill"})
    error = client.open(content, "bad.xlsx")["error"]
    assert "bad.xlsx" in error and reason in error
    assert client.analyse() is None
    assert b"crp" in client.send("report")[1]


def test_two_tabs_do_not_mix_their_data(new_client):
    first, second = new_client(), new_client()
    first.open(table("ferritin"))
    second.open(table("troponin"))
    for tab in (first, second):
        tab.choose({"truth": "ill"})
        assert tab.analyse() is None
    reports = [tab.send("report")[1] for tab in (first, second)]
    assert [b"ferritin" in report for report in reports] == [True, False]
    assert [b"troponin" in report for report in reports] == [False, True]
    first.send("close", b"")
    assert "expired" in json.loads(first.send("report")[1])["error"]
    assert second.send("report") == (200, reports[1])


def test_the_tab_unused_for_longest_is_forgotten(new_client, monkeypatch):
    monkeypatch.setattr(tabs, "MOST_TABS", 2)
    first, second = new_client(), new_client()
    first.choose({})
    new_client()
    assert first.choose({}) is None
    assert "expired" in second.choose({})["error"]


def test_no_temporary_file_is_needed(client, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    lines = table("crp").splitlines()
    notes = ["note", *(random.Random(row).randbytes(50_000).hex() for row in range(20))]
    assert client.open("\n".join(map(",".join, zip(lines, notes, strict=True)))) is None  # 2 MB
    client.choose({"truth": "ill"})
    assert client.analyse() is None
    names = zipfile.ZipFile(io.BytesIO(client.send("download/zip")[1])).namelist()
    assert {"report.docx", "report.xlsx", "roc.tiff"} <= set(names)


def test_a_name_is_never_opened_as_a_path(client, tmp_path):
    path = tmp_path / "private.csv"
    path.write_text(table("secret"))
    assert client.open(table("crp"), str(path)) is None
    client.choose({"truth": "ill", "data": str(path)})
    assert client.analyse() is None
    assert b"secret" not in client.send("report")[1].replace(str(path).encode(), b"")
    assert client.send("assets/../routes.py")[0] == 404


def test_the_language_is_that_of_the_browser_unless_one_is_given():
    def greeting(server, query=""):
        wish = {"Accept-Language": "fr,zh-CN;q=0.9,en;q=0.8"}
        with direct(urllib.request.Request(server.address + query, headers=wish)) as answer:
            return "zh" if "将文件拖到此处" in answer.read().decode() else "en"

    with Server() as free, Server(lang="en") as english:
        assert [greeting(free), greeting(english)] == ["zh", "en"]
        assert greeting(english, "?lang=zh") == "zh"


def direct(request, data=None):
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, data, 60)


def test_a_taken_port_is_explained(client):
    with pytest.raises(InputError, match=f"Port {client.url.port} is taken"):
        rocwise.app.serve(client.url.port, browser=False)


def test_serving_prints_the_address_opens_it_and_ends_at_quit(monkeypatch, capsys):
    opened = []

    def visit(address):
        opened.append(address)
        direct(address + "quit", b"").close()

    monkeypatch.setattr(webbrowser, "open", visit)
    rocwise.app.serve()
    assert opened[0] in capsys.readouterr().out


def test_without_a_terminal_it_ends_once_its_tabs_are_closed(server, client, monkeypatch):
    monkeypatch.setattr(tabs, "PATIENCE_CLOSED", -1)
    assert not server.tabs.abandoned
    client.send("close", b"")
    assert server.tabs.abandoned

    monkeypatch.setattr("sys.stdout", None)  # as under pythonw
    monkeypatch.setattr(webbrowser, "open", lambda address: True)
    launcher = threading.Thread(target=rocwise.app.launch, daemon=True)
    launcher.start()
    launcher.join(60)
    assert not launcher.is_alive()


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(rocwise.app, "find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r"\[app\]"):
        rocwise.app.serve()
    with pytest.raises(SystemExit, match=r"\[app\]"):
        rocwise.app.launch()
