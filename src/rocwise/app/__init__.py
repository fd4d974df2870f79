"""The local page: `rocwise.analyze` for people who do not program."""

import sys
import webbrowser
from importlib.util import find_spec

from rocwise.errors import RocwiseError, missing_extra
from rocwise.i18n import _

__all__ = ["launch", "serve"]


def serve(
    port: int | None = None,
    browser: bool = True,
    lang: str | None = None,
    *,
    until_closed: bool = False,
) -> None:
    """Serve the page on this computer only, until Ctrl+C or the page's Quit button.

    ``port`` is a free one by default, and ``lang`` that of the browser. With ``until_closed``,
    closing the last tab stops the server too.
    """
    if not (find_spec("flask") and find_spec("waitress")):
        raise missing_extra("app")
    from rocwise.app.server import Server

    with Server(port, lang) as server:
        print(_("rocwise is at {address}", address=server.address))
        print(_("To stop it, press Ctrl+C here or Quit on the page."), flush=True)
        if browser:
            webbrowser.open(server.address)
        server.wait(until_closed=until_closed)


def launch() -> None:
    """Start from a double click, where there may be no terminal to read or to interrupt."""
    try:
        serve(until_closed=True)
    except RocwiseError as error:
        if sys.stderr is None:
            from tkinter.messagebox import showerror

            showerror("rocwise", str(error))
        sys.exit(str(error))
    except KeyboardInterrupt:
        print(_("Stopped."))
