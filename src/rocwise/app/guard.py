"""Who may use the page, and the language in which each request is answered."""

import secrets
from collections.abc import Iterable
from functools import partial
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug import Request, Response

from rocwise.app.fields import kind_of, spell
from rocwise.i18n import LANGUAGES, _, interface, language

HOST = "127.0.0.1"


def guarded(app: WSGIApplication, port: int, token: str, lang: str | None) -> WSGIApplication:
    """Serve ``app`` under ``/token/``, and only to its own pages.

    The token is in the path and not in a cookie, which would also go to every other local port.
    """
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    def answer(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        given = shift_path_info(environ) or ""
        request = Request(environ)
        host = request.headers.get("Host")
        spelling = partial(spell, kind=kind_of(request.args.get("kind")))
        with language(_language(request, lang)), interface(spelling):
            if host not in hosts:
                refusal = _("Refused: rocwise answers only at {host}.", host=f"{HOST}:{port}")
            elif request.origin not in (None, f"http://{host}"):
                refusal = _("Refused: this request came from another site.")
            elif not secrets.compare_digest(given.encode(), token.encode()):
                refusal = _(
                    "Refused: this address lacks the right token, which is new at each start. "
                    "Use the whole address that rocwise printed, or start rocwise again."
                )
            else:
                return app(environ, start)
        return Response(refusal, 403)(environ, start)

    return answer


def _language(request: Request, lang: str | None) -> str | None:
    """Prefer the page's switch, then ``lang``, then the browser's list."""
    accepted = (tag[:2].lower() for tag in request.accept_languages.values())
    wishes = request.args.get("lang"), lang, *accepted
    return next((wish for wish in wishes if wish in LANGUAGES), None)
