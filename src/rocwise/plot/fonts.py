"""Finding a font that has every character of a text, without registering any."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.textpath import text_to_path

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.validation.spelling import listed_in

_LATIN = ("Arial", "Helvetica", "Liberation Sans")
_SYMBOLS = "DejaVu Sans"  # comes with matplotlib
# Unicode's symbols, enclosing marks, private characters, and those newer than Python's tables.
_SYMBOL_CATEGORIES = ("So", "Sk", "Sm", "Sc", "Me", "Co", "Cn")
_CHINESE = (
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Source Han Sans CN",
    "Noto Sans CJK JP",
    "SimHei",
    "Heiti SC",
    "Heiti TC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "SimSun",
    "Arial Unicode MS",
)
# What a Chinese Windows calls its fonts. Matplotlib knows only their English names.
_IN_ENGLISH = {
    "宋体": "SimSun",
    "黑体": "SimHei",
    "楷体": "KaiTi",
    "仿宋": "FangSong",
    "等线": "DengXian",
    "微软雅黑": "Microsoft YaHei",
}


def drawable(text: str, family: str | None) -> str:
    """Put its name in the place of each emoji or other symbol that no font can draw."""
    if text.isascii() or not _fonts(set(text), family)[1]:
        return text
    text = re.sub("[\ufe00-\ufe0f]", "", text)  # these only choose the look of an emoji
    symbols = [c for c in dict.fromkeys(text) if unicodedata.category(c) in _SYMBOL_CATEGORIES]
    kept = set(text).difference(symbols)
    for symbol in symbols:
        if _fonts(kept | {symbol}, family)[1]:
            name = unicodedata.name(symbol, "").lower() or f"U+{ord(symbol):04X}"
            text = text.replace(symbol, f"[{name}]")
        else:
            kept.add(symbol)
    return text


def font_for(text: str, family: str | None, size: float) -> FontProperties:
    """Give the first family, followed by whichever others the text needs."""
    fonts, lacking = _fonts(set(text), family)
    if not lacking:
        return FontProperties(**fonts, size=size)
    raise InputError(
        "No font that was found can draw {characters} in {text!r}. For Chinese, install a font "
        'such as Noto Sans CJK SC, or run pip install ".[fonts]" in the rocwise folder. '
        "Otherwise name a font that has them with {option}, or change the text.",
        about="font",
        characters=Listing(sorted(lacking), quoted=True, most=5),
        text=text,
        option=Option("font"),
    )


@lru_cache(maxsize=4096)
def width_of(text: str, family: str | None, size: float) -> float:
    """Measure a text, in points. The same ticks and names come up in every panel."""
    font = font_for(text, family, size)
    measure = text_to_path.get_text_width_height_descent
    return max(measure(line, font, ismath=False)[0] for line in text.split("\n"))


def _fonts(characters: set[str], family: str | None) -> tuple[dict[str, Any], set[str]]:
    """Give the properties that choose fonts for some characters, and those that are lacking."""
    families: list[str] = []
    lacking = characters - {"\n"}
    for name in _candidates(family):
        if not families or lacking & _characters(name):
            families.append(name)
            lacking -= _characters(name)
        if not lacking:
            break
    if lacking and find_spec("pylopdf_fonts_zh_cn"):
        from pylopdf_fonts_zh_cn import sans_path

        if characters - {"\n"} <= _characters_in_file(str(sans_path())):
            return {"fname": sans_path()}, set()
    return {"family": families}, lacking


@cache
def _candidates(chosen: str | None) -> tuple[str, ...]:
    installed = {name.casefold(): name for name in fontManager.get_font_names()}
    first = [_IN_ENGLISH.get(name, name) for name in listed_in(chosen)] if chosen else []
    for family in first:
        if family.casefold() not in installed:
            nearest = get_close_matches(family.casefold(), installed, n=5, cutoff=0)
            raise InputError(
                "The font {font!r} is not installed. The nearest names are {nearest}.",
                about="font",
                font=family,
                nearest=Listing((installed[name] for name in nearest), quoted=True),
            )
    first = first or [name for name in _LATIN if name.casefold() in installed][:1]
    return (*first, _SYMBOLS, *(name for name in _CHINESE if name.casefold() in installed))


@cache
def _characters(family: str) -> frozenset[str]:
    return _characters_in_file(fontManager.findfont(FontProperties(family=[family])))


@cache
def _characters_in_file(path: str) -> frozenset[str]:
    return frozenset(map(chr, get_font(path).get_charmap()))
