from tests.contract import Study, cohort

TIMED = {"truth": "dead", "time": "t", "time_unit": "years", "at": 5, "scores": "x1"}
RIVALS = cohort() | {"status": cohort()["dead"] * (1 + (cohort()["ward"] % 4 == 0))}

CASES = {
    "cutoff": Study(
        TIMED,
        "allowing for the choice of cut-off",
        adds="time survival",
        lacks="distributions",
        figures="roc survival survival-cutoff time",
    ),
    "competing": Study(
        TIMED | {"truth": "status", "competing": 2, "by": "said", "cutoff": "none"},
        "Gray's test",
        data=RIVALS,
        adds="time survival subgroups",
        lacks="distributions cutoffs",
        figures="roc forest subgroups survival survival-by time",
    ),
}
