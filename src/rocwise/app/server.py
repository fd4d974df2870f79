"""The web server: on the loopback address only, and with nothing buffered on disk."""

import secrets
import socket
import sys
import threading
from typing import Any, Self

from waitress import create_server, wasyncore

from rocwise.app.guard import HOST, guarded
from rocwise.app.routes import MOST_BYTES, make_app
from rocwise.app.tabs import Tabs
from rocwise.errors import InputError
from rocwise.i18n import Option

_THREADS = 8  # a long analysis in one tab must not hold up the others


class Server:
    """Serves the page at ``address``, from a thread of its own, within a ``with`` block."""

    def __init__(self, port: int | None = None, lang: str | None = None) -> None:
        listener = _listen(port or 0)
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{HOST}:{port}/{token}/"
        self.tabs, self._quit = Tabs(), threading.Event()
        self._channels: dict[int, Any] = {}
        self._waitress = create_server(
            guarded(make_app(self.tabs, self._quit.set), port, token, lang),
            map=self._channels,
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=MOST_BYTES + 1,
            # Past these sizes waitress would move an upload or a report to a temporary file.
            inbuf_overflow=sys.maxsize,
            outbuf_overflow=sys.maxsize,
        )
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._waitress.task_dispatcher.shutdown(timeout=1)
        self._stopping.set()
        self._waitress.trigger.pull_trigger()
        self._thread.join()
        # Only now: Windows fails with error 10038 if a socket is closed while the loop uses it.
        wasyncore.close_all(self._channels)

    def _serve(self) -> None:
        while not self._stopping.is_set():
            wasyncore.loop(timeout=1, map=self._channels, count=1)

    def wait(self, *, until_closed: bool = False) -> None:
        """Wait for the Quit button or, with ``until_closed``, for the page to be abandoned."""
        # In short waits, since Windows cannot interrupt one.
        while not self._quit.wait(0.5):
            if until_closed and self.tabs.abandoned:
                return


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(
            "Port {port} is taken or not allowed. Leave out {option} to get a free one.",
            port=port,
            option=Option("port"),
            about="port",
        ) from error
