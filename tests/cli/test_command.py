"""The command, as it is typed."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len

import rocwise as rw
import rocwise.app
from rocwise.cli import main
from rocwise.i18n import shell

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
SMALL = "id,y,x,fold\n" + "".join(f"{i},{i % 2},{i % 2 * 9 + i % 5},{i % 3}\n" for i in range(20))
JOB = "analyze t.csv --truth y --score x --replicates 50"


@pytest.fixture
def rocwise_(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(shell, "_WINDOWS", False)
    Path("t.csv").write_text(SMALL)

    def run(line):
        code = main(shlex.split(line))
        return code, *capsys.readouterr()

    return run


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_the_terminal_shows_what_was_understood_then_results_then_cautions(rocwise_):
    code, out, err = rocwise_(JOB)
    assert (code, err) == (0, "")
    assert out.index("t.csv") < out.index("1.000") < out.index("10 positive and 10 negative")


def test_json_is_strict_alone_and_equal_to_pythons(rocwise_):
    code, out, _ = rocwise_(f"{JOB} --json -o r.json")
    record = strict(out)
    assert (code, record["schema"], record["positive"]) == (0, 1, 1)
    assert record["rows"].items() >= {"read": 20, "used": 20, "dropped": 0}.items()
    (cutoff,) = record["results"][0]["cutoffs"]
    table = {"threshold": 6.5, "rule": ">=", "tp": 10, "fp": 0, "tn": 10, "fn": 0}
    assert cutoff.items() >= table.items()
    assert cutoff["lr_positive"]["value"] == "Infinity"
    assert record == strict(Path("r.json").read_text(encoding="utf-8"))
    in_python = rw.analyze("t.csv", truth="y", scores="x", replicates=50).to_dict()
    assert record["results"] == in_python["results"]


@pytest.mark.parametrize(
    ("line", "english", "chinese"),
    [
        ("analyse t.csv", "no command 'analyse'", "没有"),
        ("analyze", "Name the table", "请"),
        ("analyze gone.csv", "gone.csv", "找不到"),
        ("analyze t.csv --trut y", "Did you mean --truth?", "是否"),
        ("analyze t.csv --truth", "--truth needs a value", "需要"),
        ("analyze t.csv --json=1", "--json takes no value", "不"),
        ("analyze t.csv --truth y", "--score", "请"),
        ("analyze t.csv --truth y --score x fold", "'fold' was not expected", "多余"),
        (f"{JOB} --truth x", "only once", "一次"),
        (f"{JOB} --level high", "--level takes a number", "数"),
        (f"{JOB} --positive 2", "--positive", "没有"),
        (f"{JOB} -o t.csv", "t.csv", "覆盖"),
        ("analyze gone.csv --truth y --score x -o r.jpg", "r.jpg", "无法"),
        ("app --port 70000", "65535", "整数"),
    ],
)
def test_bad_input_exits_2_with_one_message_in_either_language(rocwise_, line, english, chinese):
    code, out, err = rocwise_(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert english in err
    code, _, err = rocwise_(f"--lang zh {line}")
    assert code == 2
    assert err.startswith("错误") and chinese in err
    assert Path("t.csv").read_text() == SMALL


@pytest.mark.parametrize("name", ["", "analyze", "demo", "power", "app"])
def test_help_follows_the_locale_and_fits_the_terminal(rocwise_, monkeypatch, name):
    monkeypatch.setenv("LANGUAGE", "zh_CN.UTF-8")
    monkeypatch.setenv("COLUMNS", "80")
    code, out, _ = rocwise_(f"{name} --help")
    assert (code, out[:2]) == (0, "用法")
    assert max(map(cell_len, out.splitlines())) <= 80
    assert rocwise_(f"{name} -h --lang en")[1].startswith("Usage")


def test_version(rocwise_):
    assert rocwise_("--version")[:2] == (0, f"rocwise {rw.__version__}\n")


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("sepsis.xlsx", "年龄"),
        ("three_classes.csv", "lr"),
        ("hard_labels.csv", "iRF"),
        ("cmms_counts.csv", "CMMS"),
    ],
)
def test_the_suggested_command_runs_as_printed(rocwise_, name, first):
    path = Path(f"it's {name}")
    path.write_bytes((SAMPLES / name).read_bytes())
    code, out, _ = rocwise_(shlex.join(["analyze", path.name]))
    line = next(line for line in out.splitlines() if line.startswith("rocwise analyze"))
    line = line.removeprefix("rocwise ").replace("-o report.html", "--json --replicates 20")
    assert code == 0
    assert strict(rocwise_(line)[1])["results"][0]["score"] == first


def test_a_suggestion_skips_ids_and_folds_and_never_picks_the_positive_class(rocwise_):
    rows = (f"{i},{['mild', 'severe'][i % 2]},{i % 7 / 2},{i % 3}" for i in range(20))
    Path("t.csv").write_text("\n".join(["id,y,x,fold", *rows]))
    assert sorted(strict(rocwise_("analyze t.csv --json")[1])["commands"]) == [
        f"rocwise analyze t.csv --truth y --score x --positive {value} --fold fold -o report.html"
        for value in ("mild", "severe")
    ]


def test_a_suggestion_keeps_one_copy_of_subjects_that_are_repeated(rocwise_):
    rows = (f"{i},{mtry},{i % 2},{i % 7 / mtry}" for mtry in (2, 4) for i in range(12))
    Path("t.csv").write_text("\n".join(["rowIndex,mtry,obs,p", *rows]))
    assert strict(rocwise_("analyze t.csv --json")[1])["commands"] == [
        "rocwise analyze t.csv --truth obs --score p --where mtry=2 -o report.html"
    ]


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("follow_up.csv", "--positive relapse --time months --at 3y --competing death"),
        ("follow_up_zh.csv", "--positive 死亡 --time 随访月数 --at 3y --competing 复发"),
        (
            "ratings.csv",
            "--truth cancer --score rating --reader reader --case case --modality mode",
        ),
        ("ratings_zh.csv", "--score 评分 --reader 医生 --case 病例 --modality 阅片方式"),
    ],
)
def test_follow_up_and_reader_studies_get_a_command_that_runs(rocwise_, name, flags):
    Path(name).write_bytes((Path(__file__).parents[2] / "docs/studies/data" / name).read_bytes())
    line = strict(rocwise_(f"analyze {name} --json")[1])["commands"][-1]
    assert flags in line
    assert "--score months" not in line
    assert rocwise_(line.removeprefix("rocwise ").replace("-o report.html", "--json"))[0] == 0


@pytest.mark.parametrize(
    ("name", "is_time"),
    [
        *((n, True) for n in ("time", "futime", "OS.time", "PFS_MONTHS", "Follow-up (days)")),
        *((n, True) for n in ("days_to_death", "生存时间（月）", "无进展生存期")),
        *((n, False) for n in ("prothrombin_time", "age_years", "icu_days", "凝血酶原时间")),
    ],
)
def test_a_follow_up_time_is_told_from_a_marker_that_is_a_time(rocwise_, name, is_time):
    rows = (f"{i % 2},{i * 7 % 23 + 0.5},{i % 7 / 2}" for i in range(20))
    Path("t.csv").write_text("\n".join([f"status,{name},x", *rows]), encoding="utf-8")
    (line,) = strict(rocwise_("analyze t.csv --json")[1])["commands"]
    assert ("--time" in line, line.count("--score")) == (is_time, 1 if is_time else 2)


def test_the_demo_writes_its_table_and_report(rocwise_):
    code, out, _ = rocwise_("demo --lang zh")
    assert code == 0
    assert "降钙素原" in out
    assert "降钙素原" in Path("rocwise-demo.html").read_text(encoding="utf-8")
    Path("rocwise-demo.csv").rename("kept.csv")
    again = rocwise_("analyze kept.csv --truth 脓毒症 --score 降钙素原 --score 白蛋白 --json")[1]
    assert f"{strict(again)['results'][0]['auc']['value']:.3f}" in out


def test_power(rocwise_):
    record = strict(rocwise_("power --auc 0.75 --power 0.9 --ratio 2 --json")[1])
    assert record["n_positive"] == rw.power(auc=0.75, power=0.9, ratio=2).n_positive
    assert rocwise_("power --auc 0.75")[0] == 2


def test_app_passes_its_options_on(rocwise_, monkeypatch):
    asked = {}
    monkeypatch.setattr(rocwise.app, "serve", asked.update, raising=False)
    assert rocwise_("app --port 8123 --no-browser --lang zh")[0] == 0
    assert asked == {"port": 8123, "browser": False, "lang": "zh"}


def test_ctrl_c_exits_cleanly(rocwise_, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("rocwise.study.run.run", interrupted)
    assert rocwise_(JOB) == (130, "", "\nStopped.\n")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGPIPE convention")
def test_a_closed_pipe_exits_cleanly_and_a_small_job_loads_nothing_heavy(rocwise_):
    reader, writer = os.pipe()
    os.close(reader)
    line = [sys.executable, "-X", "importtime", "-m", "rocwise", *JOB.split()]
    done = subprocess.run(line, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    loaded = {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}
    assert done.returncode == 141
    assert all(row.startswith("import time") for row in done.stderr.splitlines())
    assert not loaded & {"numba", "matplotlib", "pandas", "sklearn", "docx"}
    assert not [name for name in loaded if name.startswith(("scipy.stats", "scipy.optimize"))]


def test_names_arrive_whole_under_an_ascii_locale(rocwise_):
    Path("t.csv").write_text(SMALL.replace("x", "乳酸"), encoding="utf-8")
    undecoded = "乳酸".encode().decode("ascii", "surrogateescape")
    _, out, _ = rocwise_(f"analyze t.csv --truth y --score {undecoded} --cutoff none --json")
    assert strict(out)["results"][0]["score"] == "乳酸"


def test_a_threshold_for_one_score_leaves_the_others_their_youden_cutoff(rocwise_):
    results = strict(rocwise_(f"{JOB} --score fold --cutoff fold=1 --json")[1])["results"]
    assert [[each["threshold"] for each in r["cutoffs"]] for r in results] == [[6.5], [1]]


def test_a_comparison_at_a_false_positive_rate_names_the_right_specificity(rocwise_):
    assert "at 80% specificity" in rocwise_(f"{JOB} --score fold --compare fpr=20%")[1]


def test_the_suggested_command_reads_two_scales(rocwise_):
    rows = ["0,-,3", "0,+,4a", "0,-,4b", "1,+,4b", "1,++,5", "1,++,4b"]
    Path("t.csv").write_text("\n".join(["y,urine,birads", *rows]))
    line = strict(rocwise_("analyze t.csv --json")[1])["commands"][0]
    line = line.removeprefix("rocwise ").replace("-o report.html", "--cutoff none --json")
    aucs = [result["auc"]["value"] for result in strict(rocwise_(line)[1])["results"]]
    assert aucs == pytest.approx([8.5 / 9, 8 / 9])


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--truth y --cutoff sensitivity=90", "write --cutoff sensitivity=0.9"),
        ("--truth y --where 'x>=60'", "No row matches"),
        ("--truth ticked", "never taken as negative"),
    ],
)
def test_common_slips_are_told_their_fix(rocwise_, flags, advice):
    Path("t.csv").write_text("y,ticked,x\n1,1,3\n0,,2\n1,1,4\n0,,1\n")
    code, _, err = rocwise_(f"analyze t.csv --score x {flags}")
    assert code == 2
    assert advice in err
