"""Outputs are written whole or not at all, and never over the input."""

import hashlib
import json
import os
import sys
from pathlib import Path

import pytest

import rocwise as rw
from rocwise.report.saving import check_outputs, write_all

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
        write_all({old: b"first", tmp_path / "new" / "deep" / "b.html": b"second"}, [])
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
