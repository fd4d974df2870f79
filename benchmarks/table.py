"""The ratio table as text, and the documents that hold it."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
HEAD = """| Work | rocwise | Peer | Its time | Ratio | Target | Met | Note |
|---|--:|---|--:|--:|--:|---|---|"""


def duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6)):
        if seconds * scale >= 1 or unit == "µs":
            return f"{float(f'{seconds * scale:.3g}'):,g} {unit}"
    return None


def line(*cells):
    return f"| {' | '.join(cells)} |"


def row_line(row):
    if row.theirs is None:  # it has no peer, and has asserted its own target
        return line(row.work, duration(row.ours), "", "", "", row.target, "yes", row.note)
    ratio = row.theirs / row.ours
    shown = f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.1f}x" if ratio >= 2 else f"{ratio:.2f}x"
    target = "" if row.target is None else f"{row.target:,.3g}x".replace("1e+03", "1,000")
    met = "" if row.target is None else "yes" if ratio >= row.target else "**no**"
    times = duration(row.ours), row.peer, duration(row.theirs)
    return line(row.work, *times, shown, target, met, row.note)


def absent_line(pattern):
    work = pattern.lstrip("^").replace(".*", ", ")
    return line(work, "", "", "", "", "", "**not measured**", "it failed, or its peer is absent")


def machine():
    """Name the processor and the libraries."""
    name, info = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    fields = dict(re.findall(r"(?m)^(.+?)\s*: (.*)$", info.read_text())) if info.exists() else {}
    if "cpu family" in fields:
        name = f"{fields['model name']} (family {fields['cpu family']})"
    off = os.environ.get("NPY_DISABLE_CPU_FEATURES")
    return (
        f"{name}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}, "
        f"numba {version('numba')}, NumPy {version('numpy')}{f' without {off}' if off else ''}."
    )


def write_section(name, title, text):
    """Replace the section of a document that has this title, or add it at the end."""
    path, new = DOCS / name, f"## {title}\n\n{text}\n\n"
    section = re.compile(rf"(?ms)^## {re.escape(title)}\n.*?(?=^## |\Z)")
    written, found = section.subn(lambda _: new, path.read_text("utf-8"))
    if not found:
        written += "\n" + new
    path.write_text(written.rstrip() + "\n", "utf-8", newline="\n")


def write_summary(lines):
    """Put the work, peer, ratio, target and verdict of the headline rows into the guide."""
    rows = [[cell.strip() for cell in text.split("|")[1:-1]] for text in lines]
    short = [line(row[0], row[2], row[4] or row[1], row[5], row[6]) for row in rows]
    head = "| Work | Peer | Ratio | Target | Met |\n|---|---|--:|--:|---|"
    write_section("performance.md", "Headline rows", "\n".join([machine(), "", head, *short]))
