"""The versioned state in which results are saved and pickled.

A state holds plain values, arrays and messages. It names no class or module, so code may move.
"""

import math
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from rocwise import __version__
from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Listing, Message, Option
from rocwise.results.caution import Caution
from rocwise.results.method import Method, Reference

if TYPE_CHECKING:
    from rocwise.io.output.writing import PathLike

State = dict[str, Any]


class Stored:
    """A result that pickles as its public name, ``rocwise.<class>``, and a versioned state.

    ``_restore`` must read the states of every release, so a key that is added needs a default.
    Raise ``_SCHEMA`` when an earlier release would misread the state.
    """

    _SCHEMA: ClassVar[int] = 1

    def _state(self) -> State:
        raise NotImplementedError

    def _restore(self, state: State) -> None:
        raise NotImplementedError

    def __getstate__(self) -> State:
        header = {"kind": type(self).__name__, "schema": self._SCHEMA, "version": __version__}
        return header | {"state": encode(self._state())}

    def __setstate__(self, record: State) -> None:
        check_schema(record, self._SCHEMA)
        self._restore(decode(record["state"]))


class Saveable(Stored):
    """A stored result that can also be written as JSON."""

    def save(self, path: "PathLike", *, force: bool = False) -> None:
        """Write this result as versioned JSON, whole or not at all. `rocwise.load` opens it.

        Parameters
        ----------
        path
            The file, such as ``"cutoff.json"``.
        force
            Replace any file. By default only an unchanged output of rocwise is replaced.
        """
        import json
        from pathlib import Path

        from rocwise.io.output.fingerprint import with_fingerprint
        from rocwise.io.output.writing import write_all
        from rocwise.validation.options import check_flag

        check_flag("force", force)
        text = json.dumps(self.__getstate__(), ensure_ascii=False, indent=1, default=_as_text)
        content = with_fingerprint(f"{text}\n".encode(errors="backslashreplace"), "json")
        write_all({Path(path).expanduser(): content}, force=force)


def check_schema(record: State, newest: int) -> None:
    """Refuse a record that a later release wrote in a form which this one does not know."""
    if record["schema"] > newest:
        raise UnsupportedError(
            "This result was stored by rocwise {version}, in schema {schema}. This is rocwise "
            "{ours}, which reads up to schema {newest}. Upgrade rocwise to open it.",
            version=record.get("version", "?"),
            schema=record["schema"],
            ours=__version__,
            newest=newest,
        )


def encode(value: Any) -> Any:
    """Give a value in JSON's types, with ``{"$tag": arguments}`` for those that JSON lacks.

    Arrays hold bytes. An object of the user's own is left as it is, for pickle to store.

    >>> encode({"range": (0, math.inf)})
    {'range': {'$tuple': [0, {'$float': ['inf']}]}}
    """
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, Mapping) and all(type(k) is str and k[:1] != "$" for k in value):
        return {key: encode(item) for key, item in value.items()}
    tag, *arguments = _tagged(value)
    return value if tag is None else {f"${tag}": encode(arguments)}


def decode(value: Any) -> Any:
    """Undo `encode`. Nothing is called but the constructors in `_DECODERS`."""
    if isinstance(value, list):
        return [decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    if (tag := next(iter(value), "")).startswith("$"):
        return _DECODERS[tag[1:]](*decode(value[tag]))
    return {key: decode(item) for key, item in value.items()}


def _tagged(value: Any) -> tuple[Any, ...]:
    match value:
        case float() if not math.isfinite(value):
            return "float", str(value)
        case tuple():
            return "tuple", *value
        case set() | frozenset():
            return "set", *value
        case Mapping():
            return "dict", *map(list, value.items())
        case np.ndarray() | np.generic() if not value.dtype.hasobject:
            return "array", value.dtype.str, list(value.shape), value.tobytes()
        case datetime():
            return "datetime", value.isoformat()
        case date():
            return "date", value.isoformat()
        case Decimal():
            return "decimal", str(value)
        case Method():
            cites = [[paper.key, paper.text] for paper in value.cites]
            return "method", value.template, value.fields, cites, value.prose
        case Message():
            return "message", value.template, value.fields
        case Caution():
            return "caution", value.code, value.message.template, value.message.fields
        case Option():
            return "option", value.name, value.value
        case Listing():
            return "listing", value.items, value.more
    return (None,)


def _as_text(value: Any) -> State:
    if not isinstance(value, bytes):
        raise InputError(
            "The label {value!r} cannot be saved. Use text or numbers as labels.", value=value
        )
    return {"$bytes": [b64encode(value).decode()]}


def _array(dtype: str, shape: list[int], content: bytes) -> Any:
    return np.frombuffer(content, dtype).reshape(shape).copy()[()]


def _template(text: str) -> str:
    # str.format follows attributes and indices, by which a file could print the program's secrets.
    if re.search(r"\{[^{}:!]*[.\[]", text):
        raise ValueError(text)
    return text


def _method(template: str, fields: State, cites: list[list[str]], prose: str | None) -> Method:
    papers = [Reference(*paper) for paper in cites]
    return Method(_template(template), cites=papers, prose=prose and _template(prose), **fields)


def _listing(items: list[Any], more: int) -> Listing:
    listing = Listing(items, most=None)
    listing.more = more
    return listing


_DECODERS: dict[str, Callable[..., Any]] = {
    "float": float,
    "tuple": lambda *items: items,
    "set": lambda *items: set(items),
    "dict": lambda *pairs: dict(pairs),
    "bytes": b64decode,
    "array": _array,
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "decimal": Decimal,
    "method": _method,
    "message": lambda template, fields: Message(_template(template), **fields),
    "caution": lambda code, template, fields: Caution(code, _template(template), **fields),
    "option": Option,
    "listing": _listing,
}
