"""The language in force, and the look-up of a text in it."""

import locale
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache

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
    if text and current_language() == "zh":  # gettext files a catalogue's header under ""
        text = _chinese()(text)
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
def _chinese() -> Callable[[str], str]:
    """Chain the compiled catalogues of all folders into one look-up."""
    import gettext
    from pathlib import Path

    package, chain = Path(__file__).parents[1], gettext.NullTranslations()
    for pattern in ("*/zh.mo", "analyses/*/zh.mo", "measures/*/zh.mo"):
        for path in package.glob(pattern):
            with path.open("rb") as file:
                chain.add_fallback(gettext.GNUTranslations(file))
    return lru_cache(4096)(chain.gettext)
