"""matplotlib's canvas for pixels, with each text measured once for all figures."""

from functools import lru_cache
from typing import Any

from matplotlib import rcParams
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties


class Canvas(FigureCanvasAgg):
    """A figure needs a new renderer at each size, and a plain one would measure its words anew."""

    _shape: tuple[int, int, float] | None = None

    def get_renderer(self) -> RendererAgg:
        shape = *self.get_width_height(physical=True), self.figure.dpi
        if shape != self._shape:
            self._shape, self.renderer = shape, _Renderer(*shape)
        return self.renderer


class _Renderer(RendererAgg):
    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measure(s, prop.copy(), ismath, self.dpi, rcParams["text.hinting"])


@lru_cache(maxsize=4096)
def _measure(text: str, font: FontProperties, ismath: Any, dpi: float, _hinting: Any) -> Any:
    return RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, ismath)
