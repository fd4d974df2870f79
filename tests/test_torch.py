"""The torchmetrics Metric, alone and on two real processes."""

import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import rocwise as rw

torch = pytest.importorskip("torch")
torchmetrics = pytest.importorskip("torchmetrics")

from rocwise.torch import Metric  # noqa: E402


def cases():
    """Give the options, scores and truth of each kind of outcome."""
    rng = np.random.default_rng(0)
    flags, codes = rng.random((200, 3)) < 0.3, rng.integers(0, 4, 200)
    one = np.sort(flags[:, 0])  # so that the first process sees only negatives
    return {
        "binary": ({}, rng.normal(one), one),
        "ties": ({"metric": "pr_auc"}, rng.normal(one).round(), one),
        "classes": ({"classes": 4}, rng.dirichlet(np.ones(4), 200), codes),
        "labels": (
            {"labels": 3, "ignore_index": -1},
            rng.normal(flags),
            flags - 2 * np.eye(200, 3) * flags,
        ),
        "images": ({"memory": "5KB"}, rng.normal(flags), flags),
    }


def work(rank, folder):
    torch.distributed.init_process_group(
        "gloo", init_method=Path(folder, "meeting").as_uri(), rank=rank, world_size=2
    )
    found = {}
    for name, (options, scores, truth) in cases().items():
        metric = Metric(**options)
        for rows in np.array_split(np.arange(70, 200) if rank else np.arange(70), 3 + rank):
            metric.update(torch.tensor(scores[rows], requires_grad=True), torch.tensor(truth[rows]))
        first = metric.compute().item()
        metric.update(torch.tensor(scores[:0]), torch.tensor(truth[:0]))  # which drops the cache
        found[name] = first, metric.compute().item(), metric.result().auc().se
    Path(folder, f"{rank}.json").write_text(json.dumps(found))
    torch.distributed.destroy_process_group()


def run(script, *arguments):
    loopback = {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
    command = [sys.executable, script, *arguments]
    done = subprocess.run(command, env=os.environ | loopback, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_two_processes_equal_one_call_on_all_rows(tmp_path):
    run(__file__, tmp_path)
    first, second = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in (0, 1))
    assert first == second
    for name, (_, scores, truth) in cases().items():
        if name == "classes":
            whole = rw.multiclass(truth, scores)
            wanted = roc_auc_score(truth, scores, multi_class="ovr")
        elif name == "labels":
            whole = rw.multilabel(truth, scores, ignore_index=-1)
            columns = zip(truth.T, scores.T, strict=True)
            wanted = np.mean([roc_auc_score(t[t >= 0], s[t >= 0]) for t, s in columns])
        else:
            cluster = np.arange(200).repeat(3) if name == "images" else None
            whole = rw.roc(truth.ravel(), scores.ravel(), cluster=cluster)
            peer = average_precision_score if name == "ties" else roc_auc_score
            wanted = peer(truth.ravel(), scores.ravel())
        assert first[name] == pytest.approx([wanted, wanted, whole.auc().se], rel=0, abs=1e-12)


def test_the_manuals_loop_runs():
    printed = run(Path(__file__).parents[1] / "docs/examples/two_processes.py")
    areas = list(map(float, re.findall(r"epoch \d: AUC (\S+)", printed)))
    assert len(areas) == 3
    assert areas == sorted(areas)
    assert (
        sum(
            map(
                int,
                re.search(r"(\d+) positive .* and ([\d,]+) neg", printed.replace(",", "")).groups(),
            )
        )
        == 2000
    )


def test_it_works_in_a_collection_beside_torchmetrics_own():
    _, scores, truth = cases()["binary"]
    order = np.random.default_rng(0).permutation(200)
    scores, truth = torch.tensor(scores[order]).sigmoid(), torch.tensor(truth[order]).long()
    ours = {"auc": Metric(), "precision": Metric("pr_auc")}
    every = torchmetrics.MetricCollection(ours | {"theirs": torchmetrics.AUROC("binary")})
    for _ in range(2):
        every.reset()
        step = every(scores[:50], truth[:50])
        every.update(scores[50:], truth[50:])
        found = every.clone().compute()
        assert step["auc"].item() == pytest.approx(step["theirs"].item())
        assert found["auc"].item() == pytest.approx(found["theirs"].item())
        assert found["precision"].item() == pytest.approx(average_precision_score(truth, scores))
    assert ours["auc"].accumulator.n == 200


def test_one_class_is_nan_and_never_ends_the_training():
    metric = Metric()
    assert metric(torch.rand(4), torch.zeros(4)).isnan()
    with pytest.warns(UserWarning, match="no positive rows"):
        assert metric.compute().isnan()
    with pytest.raises(rw.UndefinedError):
        metric.result()


def test_a_checkpoint_holds_the_rows_only_when_asked():
    model, other = (torch.nn.ModuleDict({"metric": Metric()}) for _ in range(2))
    model.metric.update(torch.tensor([1, 3, 2, 4]).bfloat16(), torch.tensor([0, 0, 1, 1]))
    assert not model.state_dict()
    model.metric.persistent(True)
    torch.save(model.state_dict(), file := io.BytesIO())
    other.load_state_dict(torch.load(io.BytesIO(file.getvalue())))
    assert other.half().metric.compute().item() == 0.75
    other.metric.merge_state(model.metric)
    assert other.metric.result().n == 8


def test_wrong_options_are_refused_at_once():
    for options in ({"num_classes": 3}, {"metric": "ks", "classes": 3}, {"average": "macro"}):
        with pytest.raises(rw.InputError):
            Metric(**options)


@pytest.mark.parametrize("average", [None, "none"])
def test_a_value_for_each_class_is_that_of_torchmetrics(average):
    _, score, truth = cases()["classes"]
    batch = torch.tensor(score), torch.tensor(truth)
    peer = torchmetrics.AUROC("multiclass", num_classes=4, average=average)
    metric = Metric("auc", classes=4, average=average)
    assert metric(*batch).tolist() == pytest.approx(peer(*batch).tolist(), abs=1e-6)
    assert metric(batch[0][:1], batch[1][:1]).isnan().tolist() == [True] * 4


def test_an_absent_class_alone_has_no_value():
    _, score, truth = cases()["classes"]
    score, truth = score[truth != 2], truth[truth != 2]
    found = Metric("auc", classes=4, average=None)(torch.tensor(score), torch.tensor(truth))
    expected = [np.nan if k == 2 else roc_auc_score(truth == k, score[:, k]) for k in range(4)]
    assert found.tolist() == pytest.approx(expected, nan_ok=True)


def test_logits_of_classes_are_warned_of_once():
    logits, truth = torch.linspace(-3, 3, 36).reshape(12, 3), torch.arange(12) % 3
    metric = Metric("auc", classes=3)
    with pytest.warns(UserWarning, match="softmax") as warned:
        metric.update(logits, truth)
        metric.update(logits, truth)
        Metric("auc", classes=3).update(logits.softmax(1), truth)
        Metric("auc", classes=3).update(logits.log_softmax(1), truth)
    assert len(warned) == 1


def test_half_precision_probabilities_need_not_add_up_exactly():
    from rocwise import metrics

    _, score, truth = cases()["classes"]
    rounded = torch.tensor(score).bfloat16()
    wanted = np.mean([roc_auc_score(truth == k, rounded[:, k].float()) for k in range(4)])
    assert metrics.roc_auc_score(truth, rounded, multi_class="ovr") == pytest.approx(wanted)


if __name__ == "__main__":
    torch.multiprocessing.spawn(work, sys.argv[1:], nprocs=2)
