"""A bundled table of simulated patients, and the main job on it."""

from pathlib import Path
from typing import Any

from rocwise.i18n import current_language
from rocwise.io.files import Upload

# The outcome and the three markers, in the table of each language. Low albumin means disease.
_COLUMNS = {
    "en": ("sepsis", "procalcitonin", "CRP", "albumin"),
    "zh": ("脓毒症", "降钙素原", "C反应蛋白", "白蛋白"),
}


def demo_table() -> Upload:
    """Give the table, in the language in force."""
    path = Path(__file__).with_name(f"demo-{current_language()}.csv")
    return Upload("rocwise-demo.csv", path.read_bytes())


def demo_options(lang: str | None) -> dict[str, Any]:
    """Give the options that analyse `demo_table`."""
    truth, *scores = _COLUMNS[current_language()]
    return {"truth": truth, "scores": scores, "lower": scores[-1], "lang": lang}
