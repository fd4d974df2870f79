"""A new process that imports the library and computes one AUC."""

from benchmarks.timing import Row, cold

DATA = (
    "import numpy as np; r = np.random.default_rng(0); y = r.random({n}) < 0.3; s = r.random({n})"
)


def rows(quick):
    for power in (2, 6) if quick else (2, 4, 5, 6, 6.5, 7):
        data = DATA.format(n=int(10**power))
        ours = cold("-c", f"{data}; import rocwise as rw; rw.roc(y, s).auc().value")
        peer = f"{data}; from sklearn.metrics import roc_auc_score; roc_auc_score(y, s)"
        theirs = cold("-c", peer, repeats=1 if quick else 3)
        yield Row(f"Cold process, {int(10**power):,} rows", ours, "scikit-learn", theirs, 1)
