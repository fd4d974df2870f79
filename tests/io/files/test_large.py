"""The route for large files, with its sizes shrunk so that small files take it."""

import csv
import random

import pytest

from rocwise.errors import InputError
from rocwise.io.files import large, open_table, opening
from tests.io.files.helpers import values

ROWS = 600
LINES = ["id,y,x,note", *(f"{row},{row % 2},{row / 8},fine" for row in range(ROWS))]


@pytest.fixture(params=[("y", "x"), ("y", "x", "note")], ids=["some", "with the last"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "LARGE_BYTES", 0)
    monkeypatch.setattr(large, "_BLOCK_BYTES", 512)

    def read(changes, *, fast, end="\n", encoding="utf-8"):
        path = tmp_path / "t [1].csv"
        lines = [changes.get(number, line) for number, line in enumerate(LINES, 1)]
        path.write_bytes(end.join(lines).encode(encoding))
        monkeypatch.setattr(opening, "read_text", None if fast else opening.read_text)
        return open_table(path, needs=request.param)

    return read


@pytest.mark.parametrize(
    ("changes", "options"),
    [
        ({}, {"fast": True}),
        ({}, {"fast": True, "end": "\r\n", "encoding": "utf-8-sig"}),
        ({1: "A title\n\nid,y,x,note"}, {"fast": True}),
        ({402: '400,0,"50.0","a, ""b"""'}, {"fast": True}),
        ({402: "400, 0 ,５０,"}, {"fast": True}),
        ({ROWS + 1: LINES[-1] + "\n\n\n"}, {"fast": True}),
        ({3: "NA,1,0.125,", 402: "NA,0,50,"}, {"fast": True}),
        ({3: '1, "1", 0.125,'}, {"fast": False}),
        ({}, {"fast": False, "end": "\r"}),
        ({402: "400,0,50,溶血"}, {"fast": False, "encoding": "gbk"}),
        ({402: '400,0,50,"a\nb"'}, {"fast": False}),
        ({402: '400,0,50,5" by 3"'}, {"fast": False}),
        ({402: '400,0,50,5" wide'}, {"fast": False}),
        ({402: "\n400,0,50,"}, {"fast": False}),
        ({402: LINES[0] + "\n400,0,50,"}, {"fast": False}),
        ({ROWS + 1: LINES[-1] + "\nTotal,300,9999,"}, {"fast": False}),
        ({ROWS + 1: LINES[-1] + "\nA footnote"}, {"fast": False}),
    ],
)
def test_a_large_file_gives_every_row(read, changes, options):
    table = read(changes, **options)
    assert values(table.numbers("x")) == [row / 8 for row in range(ROWS)]
    assert values(table.labels("y")) == [row % 2 for row in range(ROWS)]
    assert table.row_numbers[0] == table.origin.header_row + 1
    assert table.preview(1)[0][1][3] == "fine"


def test_late_surprises_in_a_column_are_read_by_the_same_rules(read):
    numbers = read({400: "398,0,NA,", 500: "498,0,>100,"}, fast=True).numbers("x")
    assert numbers.missing.nonzero()[0].tolist() == [398]
    assert list(numbers.words.values()) == [">100"]
    assert values(read({500: "498,300,1,"}, fast=True).numbers("y"))[498] == 300
    with pytest.raises(InputError, match="Row 500 of the column 'x' holds 'oops'"):
        read({500: "498,0,oops,"}, fast=True).numbers("x")


@pytest.mark.parametrize(
    ("changes", "line", "fast"),
    [
        ({400: "398,0,49,75,fine"}, 400, True),
        ({400: "398,0,49,75,fine", 401: "399,1,fine"}, 400, True),
        ({ROWS + 1: "599,1,74"}, ROWS + 1, False),
    ],
)
def test_a_ragged_line_is_named(read, changes, line, fast):
    with pytest.raises(InputError, match=f"Line {line} of"):
        read(changes, fast=fast)


def test_the_count_of_full_lines_agrees_with_the_csv_module():
    rng = random.Random(5)
    for _ in range(300):
        width = rng.randint(2, 9)
        cells = ["", "7", "x" * rng.randrange(150), '"a,b"', '"a"",b"']
        widths = [width + (rng.random() < 0.03) * rng.choice([-1, 1]) for _ in range(30)]
        lines = [",".join(rng.choices(cells, k=n)) + "\n" for n in widths]
        regular = all(len(record) == width for record in csv.reader(lines))
        content = "".join(lines).encode()
        assert large._full_lines(ord(","), width, content, 0, len(content)) == 30 * regular
