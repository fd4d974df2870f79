"""The page's requests. A change is answered with the whole page, of which a script takes parts."""

import mimetypes
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

from flask import Blueprint, Flask, Response, current_app, render_template, request
from werkzeug.exceptions import InternalServerError

from rocwise import __version__
from rocwise.app import pasted
from rocwise.app.choices import Choices
from rocwise.app.fields import KINDS, LOOK_FIELDS, kind_of
from rocwise.app.help import manual
from rocwise.app.opened import Opened
from rocwise.app.results import Shown, result_of
from rocwise.app.tabs import Tab, Tabs
from rocwise.errors import InputError, RocwiseError
from rocwise.i18n import _, current_language
from rocwise.io.files import Upload
from rocwise.io.held import HeldFile
from rocwise.registry import AnalyzeOptions
from rocwise.results.chart_style import COLORS
from rocwise.study.demo import demo_table
from rocwise.study.suggest import MOST_SCORES

MOST_BYTES = 100 * 2**20

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# The report brings its own policy. The sandbox keeps its script from reaching the page.
_REPORT_POLICY = "sandbox allow-scripts allow-downloads; frame-ancestors 'self'"

_READING = ("encoding", "header_row", "rows")

page = Blueprint("page", __name__)


def make_app(tabs: Tabs, quit: Callable[[], None]) -> Flask:
    # Windows' registry may call a script plain text, which a browser then refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__, static_folder="assets")
    app.config.update(TABS=tabs, QUIT=quit)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        _=_,
        kinds=KINDS,
        look_fields=LOOK_FIELDS,
        colors=COLORS,
        most_bytes=MOST_BYTES,
        most_ticked=MOST_SCORES,
        version=__version__,
    )
    app.register_blueprint(page)
    app.register_blueprint(manual)
    return app


@page.get("/")
def start() -> str:
    return _render(current_app.config["TABS"].open())


@page.get("/demo")
def demo() -> Response:
    return Response(demo_table().content, mimetype="text/csv")


@page.post("/table")
def open_upload() -> str:
    """Open the file that is the request's body, and say how like the last one it is.

    Unlike a multipart form, a body is never spooled.
    """
    tab, given, content = _tab(), request.args, request.get_data()
    name, before = given["name"], tab.opened
    upload = Upload(name, pasted.as_file(content) if name == pasted.PASTED else content)
    chosen: dict[str, Any] = {name: given.get(name) or None for name in _READING}
    how = AnalyzeOptions(**chosen)
    open_sheet = partial(
        Opened, upload, encoding=how.encoding, header_row=how.header_row, rows=how.rows
    )

    def read() -> Opened:
        if "sheet" not in given and before and before.sheet:
            with suppress(InputError):  # a corrected workbook stays on its sheet
                if (opened := open_sheet(before.sheet)).likeness(before) != "other":
                    return opened
        return open_sheet(given.get("sheet"))

    tab.opened, tab.shown = tab.do(read), None
    return tab.opened.likeness(before) if before else "first"


@page.post("/file")
def hold_upload() -> str:
    """Keep a further file for a field. The ``first`` of a choice replaces the earlier ones."""
    files, given = _tab().files, request.args
    earlier = {} if given.get("first") else files.get(given["field"], {})
    files[given["field"]] = earlier | {given["name"]: HeldFile(given["name"], request.get_data())}
    return ""


@page.post("/form")
def refresh() -> str:
    return _render(_tab())


@page.post("/analysis")
def analyse() -> str:
    tab = _tab()
    tab.shown = tab.do(partial(result_of, request.form, tab.opened, tab.files, tab.shown))
    return _render(tab)


@page.post("/cancel")
def cancel() -> str:
    _tab().watch.cancelled.set()
    return ""


@page.get("/progress")
def progress() -> dict[str, Any]:
    """Give the outermost step that counts its parts, or else the innermost."""
    steps = _tab().watch.steps
    counted = [step for step in steps if step.total]
    return asdict((counted or steps[::-1])[0]) if steps else {}


@page.get("/report")
def report() -> Response:
    return Response(_shown().html, headers={"Content-Security-Policy": _REPORT_POLICY})


@page.get("/download/<format>")
def download(format: str) -> Response:
    content = _tab().do(partial(_shown().file, format))
    return Response(content, mimetype="application/octet-stream")


@page.post("/close")
def close() -> str:
    current_app.config["TABS"].close(request.args.get("tab", ""))
    return ""


@page.post("/quit")
def quit() -> Response:
    response = Response("quit")  # with no body, waitress would answer only after the call below
    response.call_on_close(current_app.config["QUIT"])
    return response


@page.app_errorhandler(RocwiseError)
def explain(error: RocwiseError) -> tuple[dict[str, Any], int]:
    return {"error": str(error), "about": error.about}, 400


@page.app_errorhandler(InternalServerError)
def apologise(error: InternalServerError) -> tuple[dict[str, Any], int]:
    cause = repr(error.original_exception)
    return {"error": _("This failed through a fault in rocwise: {cause}", cause=cause)}, 500


@page.after_app_request
def protect(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers["Cache-Control"] = "no-store"  # the browser's cache is on disk
    return response


def _tab() -> Tab:
    return current_app.config["TABS"].find(request.args.get("tab", ""))


def _shown() -> Shown:
    if (shown := _tab().shown) is None:
        raise InputError("There is no report yet. Analyse the table first.")
    return shown


def _render(tab: Tab) -> str:
    kind = kind_of(request.form.get("kind"))
    opened = None if kind.command else tab.opened
    choices = Choices(opened, request.form, tab.files) if opened else None
    return render_template(
        "page.html",
        tab=tab.key,
        lang=current_language(),
        kind=kind,
        form=choices.form if choices else request.form,
        opened=tab.opened if kind.takes_table else None,
        is_start=not (tab.opened or tab.shown),
        choices=choices,
        files=tab.files,
        shown=tab.shown,
    )
