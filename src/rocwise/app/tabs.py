"""What each browser tab has open. It is held in memory, and forgotten when the tab closes."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from rocwise.app.opened import Opened
from rocwise.app.results import Shown
from rocwise.app.work import T, cancellable
from rocwise.errors import InputError
from rocwise.io.held import HeldFile
from rocwise.ranking.progress import Watch

MOST_TABS = 20
# Seconds without a request before the page counts as abandoned. A browser that crashes, or that
# discards a sleeping tab, does not tell us.
PATIENCE_CLOSED, PATIENCE_OPEN = 60, 12 * 3600


@dataclass(slots=True)
class Tab:
    """One table, the other files that its fields were given, and its latest report."""

    key: str = field(default_factory=secrets.token_urlsafe)
    opened: Opened | None = None
    files: dict[str, dict[str, HeldFile]] = field(default_factory=dict)
    shown: Shown | None = None
    watch: Watch = field(default_factory=Watch)

    def do(self, work: Callable[[], T]) -> T:
        """Do some work, which ``watch`` follows and may cancel."""
        self.watch = Watch()
        with self.watch.following():
            return cancellable(work, self.watch.cancelled)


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
            if tab := self._tabs.pop(key, None):
                tab.watch.cancelled.set()
            self._heard = time.monotonic()

    @property
    def abandoned(self) -> bool:
        """Whether nobody is likely to come back."""
        patience = PATIENCE_OPEN if self._tabs else PATIENCE_CLOSED
        return time.monotonic() - self._heard > patience

    def _used(self, tab: Tab) -> Tab:
        self._tabs[tab.key], self._heard = tab, time.monotonic()
        return tab
