import pytest

from rocwise.validation.spelling import label_key


@pytest.mark.parametrize(
    "spellings",
    [
        ("yes", " YES ", "Ｙｅｓ", "Yes.", "yes\0", "\ufeffyes", "yes\u00a0"),
        ("是", "是 ", "是。", "\u3000是"),
        ("malin é", "malin  e\u0301"),
        ("-", "−", "—", "－"),
        (1, 1.0, "1", "1.0", "０１", "TRUE", True),
        (-0.5, "-0.50", "−0.5"),
    ],
)
def test_spellings_of_one_label_share_a_key(spellings):
    assert len(set(map(label_key, spellings))) == 1


def test_different_labels_keep_different_keys():
    labels = ["+", "++", "-", ".", "", "1", "1.5", "no", "not", str(2**53), str(2**53 + 1)]
    assert len(set(map(label_key, labels))) == len(labels)
