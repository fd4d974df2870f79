"""How a result with a table shows itself in a notebook."""

from typing import Any

_MOST_ROWS = 50


class ShowsTable:
    """Shows the result's text and, under it, the first rows of its ``table()`` if it has one."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        # A table by class computes an interval for each, which printing must not wait for.
        if not hasattr(type(self), "table") or len(getattr(self, "classes", ())) > _MOST_ROWS:
            return None
        from html import escape

        import narwhals as nw

        frame = nw.from_native(self.table(), eager_only=True)  # type: ignore[attr-defined]
        rows = [frame.columns, *frame.head(_MOST_ROWS).rows()]
        rows += [["…"] * len(frame.columns)] * (len(frame) > _MOST_ROWS)
        head, *body = (
            "".join(f"<{tag}>{escape(_text(cell))}</{tag}>" for cell in row)
            for row, tag in zip(rows, ["th", *["td"] * len(rows)], strict=False)
        )
        lines = "".join(f"<tr>{row}</tr>" for row in body)
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{lines}</tbody></table>"
        return f"<pre>{escape(repr(self))}</pre>{table}"


def _text(cell: Any) -> str:
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    return f"{cell:.6g}" if isinstance(cell, float) else str(cell)
