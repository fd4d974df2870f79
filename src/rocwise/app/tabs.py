"""What each browser tab has open. It is held in memory, and forgotten when the tab closes."""

import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from rocwise.analysis import Analysis
from rocwise.app.opened import Opened
from rocwise.errors import InputError
from rocwise.study.options import Options
from rocwise.study.run import run

MOST_TABS = 20
# Seconds without a request before the page counts as abandoned. A browser that crashes, or that
# discards a sleeping tab, does not tell us.
PATIENCE_CLOSED, PATIENCE_OPEN = 60, 12 * 3600


@dataclass(frozen=True, slots=True)
class Shown:
    """An analysis as the page shows it. ``key`` is new whenever the report is."""

    analysis: Analysis
    html: bytes
    key: str = field(default_factory=secrets.token_hex)


@dataclass(slots=True)
class Tab:
    """One table and its latest report."""

    key: str = field(default_factory=secrets.token_urlsafe)
    opened: Opened | None = None
    shown: Shown | None = None

    def analysis_of(self, opened: Opened, options: Options) -> Analysis:
        """Analyse the table, unless only the title, the names or the language have changed."""
        if self.shown is not None:
            before = self.shown.analysis.findings.options
            if before.replace(title=None, names=(), lang=None) == options:
                return self.shown.analysis
        return Analysis(run(opened.upload, options))

    def show(self, analysis: Analysis, **look: Any) -> None:
        """Make the report, unless it is the one on show."""
        styled = analysis.restyle(**look)
        if self.shown is None or self.shown.analysis.findings.options != styled.findings.options:
            self.shown = Shown(styled, styled.to_bytes("html"))


class Tabs:
    """The open tabs. Past `MOST_TABS`, the one unused for longest is forgotten."""

    def __init__(self) -> None:
        self._tabs: dict[str, Tab] = {}
        self._lock, self._heard = threading.Lock(), time.monotonic()

    def open(self) -> Tab:
        with self._lock:
            if len(self._tabs) == MOST_TABS:
                del self._tabs[next(iter(self._tabs))]
            return self._used(Tab())

    def find(self, key: str) -> Tab:
        with self._lock:
            if key not in self._tabs:
                raise InputError("This tab has expired. Reload it, and open the table again.")
            return self._used(self._tabs.pop(key))

    def close(self, key: str) -> None:
        with self._lock:
            self._tabs.pop(key, None)
            self._heard = time.monotonic()

    @property
    def abandoned(self) -> bool:
        """Whether nobody is likely to come back."""
        patience = PATIENCE_OPEN if self._tabs else PATIENCE_CLOSED
        return time.monotonic() - self._heard > patience

    def _used(self, tab: Tab) -> Tab:
        self._tabs[tab.key], self._heard = tab, time.monotonic()
        return tab
