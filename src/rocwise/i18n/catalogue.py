"""The language in force, and the look-up of a text in it."""

import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

LANGUAGES = ("en", "zh")

_chosen: ContextVar[str | None] = ContextVar("language", default=None)


def current_language() -> str:
    """Give the language chosen with `language`, or else that of the system's locale."""
    return _chosen.get() or _system_language()


@contextmanager
def language(code: str | None) -> Iterator[None]:
    """Show messages, figures and reports in one language within a ``with`` block.

    Parameters
    ----------
    code : {"en", "zh"} or None
        English or Chinese. ``None`` changes nothing.

    Returns
    -------
    context manager
        The language holds inside its ``with`` block.

    Examples
    --------
    >>> with language("zh"):
    ...     _("Sensitivity")
    '灵敏度'
    """
    if code is not None and code not in LANGUAGES:
        raise ValueError(_("The language must be 'en' or 'zh', not {code!r}.", code=code))
    token = _chosen.set(code or _chosen.get())
    try:
        yield
    finally:
        _chosen.reset(token)


def _(text: str, /, **fields: object) -> str:
    """Translate a text now, and fill its fields."""
    if current_language() == "zh":
        text = _chinese().get(text, text)
    return text.format(**fields) if fields else text


def N_(text: str, /) -> str:
    """Mark a text for the catalogue, to be translated later with ``_``."""
    return text


def _system_language() -> str:
    # Python ignores a locale that is named but not installed, so read the variables first.
    named = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, named), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


@cache
def _chinese() -> dict[str, str]:
    from importlib.resources import files

    import polib

    catalogues = (files(__package__) / "zh").iterdir()
    return {
        entry.msgid: entry.msgstr
        for catalogue in catalogues
        for entry in polib.pofile(catalogue.read_text(encoding="utf-8"))
    }
