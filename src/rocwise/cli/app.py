"""``rocwise app``."""

from typing import Any

from rocwise.cli.parsing import GENERAL, Command, Flag, switch
from rocwise.errors import InputError
from rocwise.i18n import N_, Option
from rocwise.study.settings import Setting, number

_HIGHEST_PORT = 65535


def command() -> Command:
    port = Setting(GENERAL, "N", N_("The port; a free one by default."), _port)
    return Command(
        "app",
        N_("Analyse tables in your browser. They never leave this computer."),
        [Flag(["--port"], port), switch("--no-browser", N_("Only print the address."))],
        _app,
    )


def _port(name: str, given: Any) -> float:
    port = number(name, given)
    if port not in range(_HIGHEST_PORT + 1):
        raise InputError(
            "{option} must be a whole number up to {most}, not {value!r}.",
            option=Option(name),
            most=_HIGHEST_PORT,
            value=given,
            about=name,
        )
    return int(port)


def _app(port: int | None, no_browser: bool, lang: str | None) -> None:
    from rocwise.app import serve

    serve(port=port, browser=not no_browser, lang=lang)
