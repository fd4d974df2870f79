"""The ``plot`` method that every result with a figure shares."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from rocwise.results.notebook import ShowsTable

if TYPE_CHECKING:
    from rocwise.charts.items import Builder

Charts = Mapping[str, "Builder"]
Kind = TypeVar("Kind", bound=str)


class Plottable(ShowsTable, Generic[Kind]):
    """A result that can draw itself. A subclass names its kinds of figure in a ``Literal``."""

    __slots__ = ()

    def plot(self, kind: Kind | None = None, ax: Any = None, **options: Any) -> Any:
        """Draw the result with matplotlib. `rocwise.draw` lists the options.

        Returns
        -------
        Axes
            Or an array of them, for a figure with panels.
        """
        from rocwise.charts.drawing import draw

        return draw(self, kind, ax=ax, **options)

    def _charts(self) -> Charts:
        """Give the builder of each kind of figure, imported from the charts.py beside the class."""
        raise NotImplementedError
