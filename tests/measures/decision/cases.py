from tests.contract import Study

CASES = {
    "asked": Study(
        {"truth": "y", "scores": "p_1", "decision": True},
        "net benefit",
        adds="calibration decision",
        figures="roc pr distribution calibration decision",
    ),
}
