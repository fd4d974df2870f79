"""The manual, at ``/help/``.

``python run.py docs`` builds its site into a folder beside this file. That takes Sphinx and a
minute, so every wheel also has the Markdown pages, which are shown plainly if there is no site.
"""

from pathlib import Path

from flask import Blueprint, Response, make_response, render_template, send_from_directory
from werkzeug.security import safe_join

from rocwise.i18n import current_language

SITE = Path(__file__).parent / "manual"
SOURCES = Path(__file__).parent / "manual-sources"  # laid out as the project is
# The site's theme needs its inline scripts and styles. It may still reach no other host.
_POLICY = "default-src 'self' 'unsafe-inline' data:; base-uri 'none'; frame-ancestors 'none'"

manual = Blueprint("manual", __name__)


@manual.get("/help/")
@manual.get("/help/<path:name>")
def read(name: str = "") -> Response:
    is_built = (SITE / "index.html").exists()
    if not name and current_language() == "zh":
        response = _go_to("app.zh.html" if is_built else "docs/app.zh.md")
    elif is_built:
        response = send_from_directory(SITE, name or "index.html")
    else:
        response = _from_sources(name)
    response.headers["Content-Security-Policy"] = _POLICY
    return response


def _go_to(name: str) -> Response:
    return Response(status=302, headers={"Location": name})


def _from_sources(name: str) -> Response:
    """Give a page or a file that it links to, or else say how to build the site."""
    if not name:
        return _go_to("docs/index.md")
    path = Path(safe_join(str(SOURCES), name) or SOURCES)
    if path.suffix == ".rst" or not path.is_file():  # only Sphinx can fill in the reference
        return make_response(render_template("plain_manual.html"))
    if path.suffix != ".md":
        return send_from_directory(SOURCES, name)

    from markdown_it import MarkdownIt
    from mdit_py_plugins.anchors import anchors_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    markdown = MarkdownIt().enable("table").use(anchors_plugin, max_level=4)
    markdown.use(dollarmath_plugin, allow_digits=False, allow_space=False)
    text = markdown.render(path.read_text("utf-8"))
    return make_response(render_template("plain_manual.html", name=name, text=text))
