"""Outputs are written whole or not at all, and never over the input."""

import hashlib
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import docx
import pandas as pd
import polars as pl
import pymupdf
import pytest
from matplotlib.figure import Figure
from PIL import Image

import rocwise as rw
from rocwise.cli import main
from rocwise.document.saving import DOCUMENTS, check_outputs
from rocwise.io.output.writing import write_all
from rocwise.plot.formats import PICTURES

TABLE = "ill,crp\n0,2\n0,5\n0,9\n1,7\n1,12\n1,30\n"


def analysis_of(path):
    path.write_text(TABLE)
    return rw.analyze(path, truth="ill", scores=["crp"], replicates=50)


def test_an_output_cannot_replace_the_input_under_any_name(tmp_path):
    source = tmp_path / "data.csv"
    analysis = analysis_of(source)
    os.link(source, tmp_path / "alias.json")
    for path in (tmp_path / "alias.json", tmp_path / ".." / tmp_path.name / "alias.json"):
        with pytest.raises(rw.InputError, match="would overwrite the input"):
            analysis.save(tmp_path / "other.json", path)
    assert source.read_text() == TABLE
    assert not (tmp_path / "other.json").exists()


def test_the_checksum_is_that_of_the_file_as_it_was_analysed(tmp_path):
    source = tmp_path / "data.csv"
    analysis = analysis_of(source)
    checksum = hashlib.sha256(source.read_bytes()).hexdigest()
    source.unlink()
    assert checksum.encode() in analysis.to_bytes("html")


def test_a_way_through_a_new_folder_does_not_reach_the_input(tmp_path):
    (tmp_path / "data.csv").write_text(TABLE)
    with pytest.raises(rw.InputError, match="would overwrite the input"):
        write_all({tmp_path / "new" / ".." / "data.csv": b""}, [tmp_path / "data.csv"])
    assert (tmp_path / "data.csv").read_text() == TABLE


def test_the_early_check_knows_what_a_folder_will_hold(tmp_path):
    source = tmp_path / "report.xlsx"
    source.touch()
    check_outputs([tmp_path / "new", tmp_path / "new" / "a.docx"], [source, "-", "*.csv"])
    with pytest.raises(rw.InputError, match="would overwrite the input"):
        check_outputs([tmp_path], [source])
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize(
    ("name", "reason"), [("out.doc", r"\.docx"), ("file/out.html", "a file stands where")]
)
def test_a_path_that_cannot_work_is_refused_early(tmp_path, name, reason):
    (tmp_path / "file").touch()
    with pytest.raises(rw.InputError, match=reason):
        check_outputs([tmp_path / name])


def test_a_full_disk_leaves_old_files_and_no_new_ones(tmp_path, monkeypatch):
    old = tmp_path / "old.json"
    old.write_bytes(b"old")
    write = Path.write_bytes

    def until_full(path, content):
        write(path, content[:2])
        if content == b"second":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", until_full)
    with pytest.raises(rw.InputError, match=r"b\.html \(No space left"):
        write_all({old: b"first", tmp_path / "new" / "deep" / "b.html": b"second"}, force=True)
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_bytes() == b"old"


def test_a_figure_that_cannot_be_drawn_stops_every_output(tmp_path):
    analysis = analysis_of(tmp_path / "data.csv").restyle(colors=["no such colour"])
    with pytest.raises(rw.InputError, match="not a colour"):
        analysis.save(tmp_path / "out" / "a.json", tmp_path / "out" / "a.png")
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_private_report_stays_private_when_it_is_replaced(tmp_path):
    report = tmp_path / "report.json"
    report.touch(0o600)
    write_all({report: b"new"}, [])
    assert report.read_bytes() == b"new"
    assert report.stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name is always Unicode")
def test_a_file_named_in_another_encoding_has_its_json(tmp_path):
    name = os.fsdecode("数据.csv".encode("gbk"))
    assert json.loads(analysis_of(tmp_path / name).to_bytes("json"))["input"]["name"] == name


@pytest.fixture(scope="module")
def analysis():
    return rw.analyze(pd.read_csv(io.StringIO(TABLE)), truth="ill", scores="crp", replicates=50)


@pytest.mark.parametrize("name", ["p.csv", "p.xlsx", "p.json", "report.xlsx"])
def test_a_table_that_is_not_our_output_is_replaced_only_by_force(analysis, tmp_path, name):
    path, frame = tmp_path / name, pd.read_csv(io.StringIO(TABLE))
    {".csv": frame.to_csv, ".xlsx": frame.to_excel, ".json": frame.to_json}[path.suffix](path)
    before, output = path.read_bytes(), tmp_path if name == "report.xlsx" else path
    with pytest.raises(rw.InputError, match=r"not an output of rocwise.*force=True"):
        analysis.save(tmp_path / "first.json", output)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)
    analysis.save(path, force=True)
    assert path.read_bytes() != before


@pytest.mark.parametrize("format", DOCUMENTS + PICTURES)
def test_our_output_is_replaced_until_one_byte_of_it_changes(analysis, tmp_path, format):
    path = tmp_path / f"out.{format}"
    analysis.save(path)
    analysis.restyle(title="Again").save(path)
    ours = path.read_bytes()
    places = 0, len(ours) // 2, len(ours) - 15, len(ours) - 1
    flipped = [ours[:at] + bytes([ours[at] ^ 1]) + ours[at + 1 :] for at in places]
    for edited in (*flipped, ours + b"x", ours[:-1], ours[1:]):
        path.write_bytes(edited)
        with pytest.raises(rw.InputError, match="has been changed"):
            analysis.save(path)
        assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], edited)


def test_a_report_that_its_author_has_edited_is_kept(analysis, tmp_path):
    analysis.save(path := tmp_path / "report.docx")
    document = docx.Document(path)
    document.add_paragraph("Our discussion.")
    document.save(path)
    with pytest.raises(rw.InputError, match=r"report\.docx .* has been changed"):
        analysis.save(tmp_path)
    assert docx.Document(path).paragraphs[-1].text == "Our discussion."


def test_no_reader_notices_the_fingerprint(analysis):
    def file(format):
        return io.BytesIO(analysis.to_bytes(format))

    assert json.load(file("json")) == json.loads(json.dumps(analysis.to_dict()))
    assert zipfile.ZipFile(file("xlsx")).testzip() is None
    assert ElementTree.parse(file("svg")).getroot().tag.endswith("svg")
    assert not pymupdf.open(stream=file("pdf")).is_repaired
    Image.open(file("png")).verify()
    assert Image.open(file("png")).tobytes() == Image.open(file("tiff")).tobytes()
    for table in (pd.read_csv(file("csv")), pl.read_csv(file("csv")).to_pandas()):
        assert table.iloc[-1, 1:3].tolist() == [1 / 3, 1]  # the cut-off: CRP of 7 or more


def test_save_figure_keeps_other_files_and_writes_whole_or_not_at_all(tmp_path, monkeypatch):
    curve, path = rw.roc([0, 1, 0, 1], [1, 2, 3, 4]), tmp_path / "p.csv"
    path.write_text(TABLE)
    with pytest.raises(rw.InputError, match="not an output of rocwise"):
        rw.save_figure(curve, path)
    rw.save_figure(curve, path, force=True)
    rw.save_figure(curve, path, "pr")
    before, write = path.read_bytes(), Path.write_bytes

    def until_full(path, content):
        write(path, content[:2])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", until_full)
    with pytest.raises(rw.InputError, match="No space left"):
        rw.save_figure(curve, path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_the_command_keeps_a_table_that_it_reads_from_standard_input(tmp_path):
    (path := tmp_path / "p.csv").write_text(TABLE)
    command = [sys.executable, "-m", "rocwise", "analyze", "-", "--truth", "ill", "--score", "crp"]
    with path.open() as table:
        done = subprocess.run([*command, "-o", path], stdin=table, capture_output=True, text=True)
    assert (done.returncode, path.read_text()) == (2, TABLE)
    assert "replace it with --force." in done.stderr


def test_force_replaces_anything_but_the_input(tmp_path):
    for name in ("p.csv", "old.json"):
        (tmp_path / name).write_text(TABLE)
    command = ["analyze", str(tmp_path / "p.csv"), "--truth", "ill", "--score", "crp", "--force"]
    assert main([*command, "-o", str(tmp_path / "old.json")]) == 0
    assert main([*command, "-o", str(tmp_path / "p.csv")]) == 2
    assert (tmp_path / "p.csv").read_text() == TABLE != (tmp_path / "old.json").read_text()


def test_a_read_only_folder_is_found_before_the_table_is_read(tmp_path, monkeypatch, capsys):
    def refuse(*_, **__):  # permissions would not bind a test that runs as root
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "touch", refuse)
    assert main(["analyze", "absent.csv", "--truth", "y", "-o", str(tmp_path / "a.html")]) == 2
    assert "a.html (Permission denied)" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot limit the size of a file")
@pytest.mark.parametrize(("unbuffered", "flags"), [("1", ["--json"]), ("1", []), ("", ["--json"])])
def test_output_that_is_cut_short_is_an_error(tmp_path, unbuffered, flags):
    (path := tmp_path / "p.csv").write_text(TABLE)
    limited = (
        "import resource, sys; from rocwise.cli import main; sys.dont_write_bytecode = True; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)); sys.exit(main())"
    )
    command = [sys.executable, "-c", limited, "analyze", path, "--truth", "ill", "--score", "crp"]
    env = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run([*command, *flags], stdout=out, stderr=subprocess.PIPE, env=env)
    assert done.returncode == 2
    assert b"the output is not complete" in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("name", ["CRP 🧪", "降钙素原 🧪😀", "1️⃣ 👩🏽‍⚕️ 🧪"])
def test_an_emoji_that_no_font_has_is_drawn_as_its_name(name):
    table = {"ill": [0, 0, 1, 0, 1, 1], name: [1, 2, 3, 4, 5, 6]}
    analysis = rw.analyze(table, truth="ill", scores=[name], replicates=50)
    assert "🧪" in analysis.to_bytes("html").decode()
    assert "🧪" in analysis.to_bytes("csv").decode()
    legend = rw.draw({name: analysis.results[0].subject}, ax=Figure().add_subplot()).get_legend()
    assert "[test tube]" in " ".join(" ".join(t.get_text().split()) for t in legend.get_texts())
