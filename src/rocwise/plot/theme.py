"""The theme that a Style gives: the texts, fonts, colours and line styles of one figure."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from matplotlib import colormaps
from matplotlib.colors import Colormap, is_color_like, to_hex, to_rgb
from matplotlib.font_manager import FontProperties

from rocwise.errors import InputError
from rocwise.i18n import Message
from rocwise.plot.fonts import drawable, font_for, width_of
from rocwise.results.chart import Text
from rocwise.results.chart_style import COLORS, Style

INK, GREY, FAINT = "#1a1a1a", "#808080", "#ececec"
# Okabe and Ito's colours, then Paul Tol's: both sets were made for colour-blind readers.
_DASHES = (
    *((), (4, 1.2), (5, 1, 1, 1), (1, 0.9), (8, 1.5), (2.2, 1.2)),
    *((4, 1, 1, 1, 1, 1), (1, 2.2), (8, 1.2, 2.5, 1.2), (3.5, 3), (1, 1, 1, 3), (3, 1, 3, 1, 1, 1)),
)
_MARKERS = "os^Dv<>phX8d"
# A line may break after a word or a Chinese character, but not inside its brackets or before
# its punctuation.
_UNBROKEN = re.compile(
    r"[（“《]*(?:(?<=（)[^）]+|\([^()]*\)|[⺀-￯]|[^ ⺀-￯]+)[，。、；：）”》)]* *| +"
)


class Theme:
    """Turns texts and groups into the keyword arguments that matplotlib takes.

    ``cell`` is the width, and perhaps the height, that a panel and its words must keep to.
    """

    def __init__(self, style: Style, cell: tuple[float, ...] = ()) -> None:
        self.style, self.cell = style, cell
        self.large, self.normal = style.font_size * 1.1, style.font_size
        self.small = style.font_size * 0.83
        for color in style.colors:
            if not is_color_like(color):
                raise InputError(
                    "{color!r} is not a colour. Give a name such as 'navy' or a code such as "
                    "'#0072b2'.",
                    about="colors",
                    color=color,
                )
        if style.colormap not in colormaps:
            raise InputError(
                "{name!r} is not a colour map. Try 'viridis', 'plasma' or 'rainbow'.",
                about="colormap",
                name=style.colormap,
            )

    @property
    def colormap(self) -> Colormap:
        return colormaps[self.style.colormap]

    def words(self, text: Text) -> str:
        """Give a text as it is drawn."""
        return drawable(self.plain(text), self.style.font)

    def plain(self, text: Text) -> str:
        """Translate or rename a text, and drop the characters that have no shape."""
        lines = (" ".join(line.split()) for line in str(self._renamed(text)).splitlines())
        return "\n".join(
            "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cf"))
            for line in lines
        )

    def _renamed(self, text: Any) -> Any:
        names = self.style.names
        if not isinstance(names, Mapping) or not isinstance(text, Text):
            return text
        if isinstance(text, str) or str(text) in names:
            return names.get(str(text), text)
        return Message(text.template, **{k: self._renamed(v) for k, v in text.fields.items()})

    def font(self, text: str, size: float) -> FontProperties:
        return font_for(text, self.style.font, size)

    def lettering(self, text: str, size: float, color: str = INK) -> dict[str, Any]:
        """Give the properties under which a text is drawn as it is spelt."""
        font = self.font(text, size)
        return {"fontproperties": font, "color": color, "parse_math": False, "usetex": False}

    def width(self, text: str, size: float) -> float:
        """Measure a text, in points."""
        return width_of(text, self.style.font, size)

    def wrap(self, text: Text, size: float, max_width: float) -> str:
        """Translate a text, and break it into lines no wider than ``max_width`` points."""
        return "\n".join(self._wrap(line, size, max_width) for line in self.words(text).split("\n"))

    def _wrap(self, text: str, size: float, max_width: float) -> str:
        if self.width(text, size) <= max_width:
            return text
        lines = [""]
        for word in _UNBROKEN.findall(text):
            for piece in self._pieces(word, size, max_width):
                if lines[-1] and self.width((lines[-1] + piece).rstrip(), size) > max_width:
                    lines.append("")
                lines[-1] += piece
        return "\n".join(line.strip() for line in lines)

    def _pieces(self, phrase: str, size: float, max_width: float) -> list[str]:
        """Part what is too wide for a line at its spaces, and a word only if it is so too."""
        if self.width(phrase.rstrip(), size) <= max_width:
            return [phrase]
        words = re.findall("[^ ]+ *", phrase)
        if len(words) < 2:
            return list(phrase)
        return [piece for word in words for piece in self._pieces(word, size, max_width)]

    def color(self, group: int | None) -> str:
        if group is None:
            return INK
        chosen = self.style.colors
        return to_hex(chosen[group]) if group < len(chosen) else COLORS[group % len(COLORS)]

    def dark_color(self, group: int | None) -> str:
        """Give a group's colour, dark enough for small text."""
        red, green, blue = (0.8 * channel for channel in to_rgb(self.color(group)))
        return to_hex((red, green, blue))

    def dashes(self, group: int | None) -> Any:
        # Past the last colour, colours and dashes pair up anew.
        pattern = () if group is None else _DASHES[(group + group // len(COLORS)) % len(_DASHES)]
        return (0, pattern) if pattern else "-"

    def marker(self, group: int | None) -> str:
        return _MARKERS[(group or 0) % len(_MARKERS)]
