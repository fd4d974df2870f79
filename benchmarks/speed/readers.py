"""A reader study, against the AUCs of its readers one by one."""

import numpy as np

import rocwise as rw
from benchmarks.timing import Row, best

N_READERS, N_CASES = 10, 500


def rows(quick):
    rng = np.random.default_rng(0)
    truth = (rng.random(N_CASES) < 0.4).astype(np.int64)
    ratings = truth + rng.normal(size=N_CASES) + rng.normal(size=(2, N_READERS, N_CASES))
    modality, reader, case = np.indices(ratings.shape).reshape(3, -1)
    long = truth[case], ratings.ravel()

    def study():
        found = rw.readers(*long, reader=reader, case=case, modality=modality)
        test = found.compare(0, 1)
        each = [auc for m in (0, 1) for auc in found.by_reader(m).values()]
        return [(e.value, e.low) for e in (*each, test.first, test.second, test.difference)]

    def one_by_one():
        aucs = (rw.roc(truth, each).auc() for each in ratings.reshape(-1, N_CASES))
        return [(auc.value, auc.low) for auc in aucs]

    (ours, found), (theirs, expected) = (best(call, repeats=200) for call in (study, one_by_one))
    np.testing.assert_allclose(found[: len(expected)], expected, rtol=1e-12)
    work = "Reader study, 10 readers x 500 cases x 2 modalities"
    note = "The study includes those 20, its two means and their test"
    yield Row(work, ours, "our 20 AUCs with intervals", theirs, 1 / 3, note)
