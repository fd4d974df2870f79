from tests.contract import Study

CASES = {
    "horizons": Study(
        {"truth": "dead", "time": "t", "at": [5, 10], "scores": "x1"},
        "Harrell's C",
        adds="time survival",
        lacks="distributions",
        figures="horizons roc sets survival survival-cutoff time",
    ),
}
