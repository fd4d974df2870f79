from tests.contract import SAMPLES, Study

CASES = {
    "two": Study(
        {"truth": "hit", "scores": "score", "by": "det", "total_positives": 5171},
        "The average precision was 0.878",
        SAMPLES / "detections.csv",
        lacks="distributions cutoffs",
        figures="roc pr",
    ),
}
