"""The headline rows: for each group, patterns that the names of its rows must match."""

HEADLINE = {
    "loop": ["loop, 10³", "loop, 10⁴", "loop, 3 × 10⁴", "loop, 10⁵"],
    "binary": ["^AUC, 10⁶, normal, float64", "^AUC, 10⁷, normal, float64"],
    "screen": ["^Every column", "^Sparse", "CSV to JSON"],
    "multiclass": [
        "^10 classes.*one-vs-rest",
        "one-vs-one",
        "macro F1",
        "^1,000 classes",
        "^14 labels",
    ],
    "accumulator": ["^Accumulator"],
    "uncertainty": ["^Bootstrap AUC"],
    "validation": ["^Bootstrap optimism"],
    "readers": ["^Reader study"],
    "empty_cache": ["^First AUC", "^Longest call"],
    "command": ["Word", "folder"],
}
# A group is left once its headline rows are timed. These have some only in their full run.
IN_FULL = {"multiclass"}
