"""The ``plot`` method that every result with a figure shares."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rocwise.charts.names import FigureKind
from rocwise.results.notebook import ShowsTable

if TYPE_CHECKING:
    from rocwise.charts.items import Builder

Charts = Mapping[str, "Builder"]


class Plottable(ShowsTable):
    """A result that can draw itself."""

    __slots__ = ()

    def plot(self, kind: FigureKind | None = None, ax: Any = None, **options: Any) -> Any:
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
