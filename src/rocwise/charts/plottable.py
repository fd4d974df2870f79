"""The ``plot`` method that every result with a figure shares."""

from typing import Any


class Plottable:
    """A result that can draw itself."""

    __slots__ = ()

    def plot(self, kind: str | None = None, ax: Any = None, **options: Any) -> Any:
        """Draw the result and return the matplotlib Axes. `rocwise.draw` lists the options."""
        from rocwise.charts.drawing import draw

        return draw(self, kind, ax=ax, **options)
