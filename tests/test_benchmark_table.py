"""The speed table says which rows meet their targets, and rewrites only its own section."""

import shutil

from benchmarks import table
from benchmarks.timing import Row


def test_a_run_rewrites_its_section_with_a_verdict_for_each_row(tmp_path, monkeypatch):
    for name in ("performance.md", "performance-table.md"):
        shutil.copy(table.DOCS / name, tmp_path)
    monkeypatch.setattr(table, "DOCS", tmp_path)
    rows = [Row("a", 1, "p", 2, 2), Row("b", 1, "p", 1.5, 2), Row("c", 0.5, "", None, "no wait")]
    table.write_summary([*map(table.row_line, rows), table.absent_line("^d")])
    guide = (tmp_path / "performance.md").read_text("utf-8")
    assert "| a | p | 2.0x | 2x | yes |\n| b | p | 1.50x | 2x | **no** |\n" in guide
    assert (
        "| c |  | 500 ms | no wait | yes |\n| d |  |  |  | **not measured** |\n\n## Method" in guide
    )

    full = tmp_path / "performance-table.md"
    before = full.read_text("utf-8").split("\n## ")
    table.write_section(full.name, "Headline rows", "new")
    assert full.read_text("utf-8").split("\n## ") == [
        before[0],
        "Headline rows\n\nnew\n",
        *before[2:],
    ]
