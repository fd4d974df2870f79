"""DeLong's interval and test, and the bootstrap of the AUC."""

import tempfile
from pathlib import Path
from subprocess import CalledProcessError

import numpy as np

import rocwise as rw
from benchmarks.scores import sample
from benchmarks.timing import Row, best, in_r, warm
from rocwise.forks import in_new_process


def delong_interval(quick):
    truth, score = sample(10**6)
    ours, low = warm(lambda: rw.roc(truth, score).auc(ci="delong").low)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows"
        np.append(truth, score).tofile(path)
        theirs = in_r(f"""
            rows <- matrix(readBin("{path.as_posix()}", "double", 2e6), ncol = 2)
            run <- function() ci.auc(roc(rows[, 1], rows[, 2], direction = "<", quiet = TRUE))
            seconds <- numeric()
            for (i in 1:{1 if quick else 3}) seconds[i] <- system.time(found <- run())[3]
            cat(min(seconds), format(found[1], digits = 15))""")
    if theirs:
        assert abs(low - theirs[1]) < 1e-9
        yield Row("AUC with DeLong interval, 10⁶", ours, "pROC", theirs[0], 100)


def paired_test():
    from MLstatkit import Delong_test

    truth, score = sample(10**6)
    other = score + np.random.default_rng(1).normal(size=len(score)) / 20
    ours, z = warm(
        lambda: rw.compare(rw.roc(truth, score), rw.roc(truth, other), paired=True).statistic
    )
    theirs, found = best(lambda: Delong_test(truth.astype(int), score, other))
    assert np.isclose(abs(z), abs(found[0]), rtol=1e-6)
    return Row("Paired DeLong test, 10⁶", ours, "MLstatkit", theirs, 100)


def peer_bootstrap(truth, score):
    import rapidstats

    peer = rapidstats.Bootstrap(iterations=2000, seed=0)
    return best(lambda: peer.roc_auc(truth, score))


def bootstrap():
    truth, score = sample(10**4)
    ours, low = warm(lambda: rw.roc(truth, score).auc(ci="bootstrap").low)
    try:
        theirs, found = in_new_process(peer_bootstrap, truth, score)
    except CalledProcessError:  # it sometimes crashes the interpreter
        theirs, found = in_new_process(peer_bootstrap, truth, score)
    assert abs(low - found[0]) < 0.002
    return Row("Bootstrap AUC, 2,000 x 10⁴", ours, "rapidstats", theirs, 60)


def rows(quick):
    yield bootstrap()
    yield from delong_interval(quick)
    yield paired_test()
