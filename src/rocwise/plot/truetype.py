"""TrueType copies of the letters that a PDF needs from a font with PostScript outlines.

matplotlib embeds every font as if it were TrueType, and some viewers then show nothing. Most free
Chinese fonts have PostScript outlines.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text

_TOLERANCE = 0.001  # of an em, between a cubic curve and the quadratic ones that replace it


@contextmanager
def truetype_fonts(figure: Figure, folder: Path) -> Iterator[None]:
    """Set each text that needs such a font in a copy under ``folder``, within the block."""
    texts: dict[str, list[Text]] = defaultdict(list)
    for text in figure.findobj(Text):
        if text.get_text() and (path := _font_of(text)):
            texts[path].append(text)
    with ExitStack() as afterwards:
        for number, (path, alike) in enumerate(texts.items()):
            font = _opened(path, getattr(path, "face_index", 0))
            if "glyf" in font:
                continue
            copy = folder / f"{number}.ttf"
            # matplotlib measures the height of a line by the letters "lp".
            characters = {ord(c) for text in alike for c in text.get_text() + "lp"}
            _convert(font, characters, copy)
            for text in alike:
                afterwards.callback(text.set_fontproperties, text.get_fontproperties().copy())
                text.get_fontproperties().set_file(copy)
        yield


@lru_cache(maxsize=4)
def _opened(path: str, face: int) -> TTFont:
    """Keep a font for the next figure: decoding a Chinese one takes longer than drawing."""
    return TTFont(BytesIO(Path(path).read_bytes()), fontNumber=face, lazy=True)


def _font_of(text: Text) -> str | None:
    """Give the last font that a text falls back on, if that font can set all of it."""
    properties = text.get_fontproperties()
    if properties.get_file() is None:
        properties = properties.copy()
        properties.set_family(properties.get_family()[-1])
    path = findfont(properties)
    font = get_font(path)
    return path if all(font.get_char_index(ord(c)) for c in text.get_text() if c != "\n") else None


def _convert(font: TTFont, characters: set[int], path: Path) -> None:
    names = {code: name for code, name in font.getBestCmap().items() if code in characters}
    order = list(dict.fromkeys([".notdef", *names.values()]))
    outlines, em, glyphs = font.getGlyphSet(), font["head"].unitsPerEm, {}
    for name in order:
        pen = TTGlyphPen(None)
        outlines[name].draw(Cu2QuPen(pen, _TOLERANCE * em, reverse_direction=True))
        glyphs[name] = pen.glyph()
    builder, own_name = FontBuilder(em), font["name"].getDebugName(6)
    builder.updateHead(created=font["head"].created, modified=font["head"].modified)
    builder.setupGlyphOrder(order)
    builder.setupCharacterMap(names)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({name: font["hmtx"][name] for name in order})
    builder.setupHorizontalHeader(ascent=font["hhea"].ascent, descent=font["hhea"].descent)
    builder.setupNameTable({"familyName": own_name, "styleName": "Regular", "psName": own_name})
    kept = ("sTypoAscender", "sTypoDescender", "sTypoLineGap", "usWinAscent", "usWinDescent")
    builder.setupOS2(fsType=0, **{name: getattr(font["OS/2"], name) for name in kept})
    builder.setupPost(keepGlyphNames=False)
    builder.save(str(path))
