"""The manual, at ``/help/``. ``python run.py docs`` builds it into the folder beside this file."""

from pathlib import Path

from flask import Blueprint, Response, make_response, render_template, send_from_directory

SITE = Path(__file__).parent / "manual"
# The site's theme needs its inline scripts and styles. It may still reach no other host.
_POLICY = "default-src 'self' 'unsafe-inline' data:; base-uri 'none'; frame-ancestors 'none'"

manual = Blueprint("manual", __name__)


@manual.get("/help/")
@manual.get("/help/<path:name>")
def read(name: str = "index.html") -> Response:
    if (SITE / "index.html").exists():
        response = send_from_directory(SITE, name)
    else:
        response = make_response(render_template("no_manual.html"))
    response.headers["Content-Security-Policy"] = _POLICY
    return response
