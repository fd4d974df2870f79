"""The page's requests. A change is answered with the whole page, of which a script takes parts."""

import io
import mimetypes
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from flask import Blueprint, Flask, Response, current_app, render_template, request
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import InternalServerError

from rocwise import __version__
from rocwise.analysis import Analysis
from rocwise.app.choices import Choices
from rocwise.app.fields import OFFERS, TOPICS
from rocwise.app.help import manual
from rocwise.app.opened import Opened
from rocwise.app.tabs import Shown, Tab, Tabs
from rocwise.document.saving import STEM
from rocwise.errors import InputError, RocwiseError
from rocwise.i18n import Message, _, current_language
from rocwise.io.files import Upload
from rocwise.registry import AnalyzeOptions
from rocwise.study.demo import demo_table
from rocwise.study.repeat import command_line, python_call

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
        _=_, topics=TOPICS, offers=OFFERS, most_bytes=MOST_BYTES, version=__version__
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
    """Open the file that is the request's body. Unlike a multipart form, it is never spooled."""
    tab, given = _tab(), request.args
    upload = Upload(given["name"], request.get_data())
    chosen: dict[str, Any] = {name: given.get(name) or None for name in _READING}
    how = AnalyzeOptions(**chosen)
    open_sheet = partial(
        Opened, upload, encoding=how.encoding, header_row=how.header_row, rows=how.rows
    )
    opened = None
    if "sheet" not in given and tab.opened and tab.opened.sheet:
        with suppress(InputError):  # a corrected workbook stays on its sheet, if it still has it
            opened = open_sheet(tab.opened.sheet)
    tab.opened, tab.shown = opened or open_sheet(given.get("sheet")), None
    return ""


@page.post("/form")
def refresh() -> str:
    return _render(_tab())


@page.post("/analysis")
def analyse() -> str:
    tab = _tab()
    if tab.opened is None:
        raise InputError("Open a table first.")
    analysis = tab.analysis_of(tab.opened, Choices(tab.opened, request.form).options())
    typed = {name: request.form.get(key, "").strip() for key, name in _curves(analysis).items()}
    typed.setdefault(analysis.findings.columns["truth"], "")
    names = {old: new or tab.opened.captions.get(old) for old, new in typed.items()}
    tab.show(
        analysis,
        title=request.form.get("title", "").strip() or None,
        names={old: new for old, new in names.items() if new},
        lang=current_language(),
    )
    return _render(tab)


@page.get("/report")
def report() -> Response:
    return Response(_shown().html, headers={"Content-Security-Policy": _REPORT_POLICY})


@page.get("/download/<any(zip, docx, xlsx, tiff):format>")
def download(format: str) -> Response:
    analysis = _shown().analysis
    content = _bundle(analysis) if format == "zip" else analysis.to_bytes(format)
    return Response(content, mimetype="application/octet-stream")


@page.post("/close")
def close() -> str:
    current_app.config["TABS"].close(request.args.get("tab", ""))
    return ""


@page.post("/quit")
def quit() -> Response:
    response = Response()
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
    choices = tab.opened and Choices(tab.opened, request.form)
    form: MultiDict[str, str] = choices.form if choices else request.form
    parts: dict[str, Any] = {"opened": tab.opened, "choices": choices, "shown": tab.shown}
    if tab.shown is not None:
        findings = tab.shown.analysis.findings
        given = findings.origin.name, findings.options
        parts["curves"] = _curves(tab.shown.analysis)
        parts["calls"] = command_line(*given, "report.docx"), python_call(*given)
    return render_template("page.html", tab=tab.key, lang=current_language(), form=form, **parts)


def _curves(analysis: Analysis) -> dict[str, str]:
    """Give each curve's name under the key of the box that renames it, alike in both languages."""
    names = (result.name for result in analysis.results)
    return {f"name:{n.english if isinstance(n, Message) else n}": str(n) for n in names}


def _bundle(analysis: Analysis) -> bytes:
    """Pack what a journal asks for: the Word report, the workbook and each figure as a TIFF."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for format in ("docx", "xlsx"):
            archive.writestr(f"{STEM}.{format}", analysis.to_bytes(format))
        for name in analysis.figures:
            archive.writestr(f"{name}.tiff", analysis.to_bytes("tiff", figure=name))
    return packed.getvalue()
