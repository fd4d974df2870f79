"""The scope of a sentence or a figure: its set, subgroup and horizon, in words."""

from collections.abc import Iterable

from rocwise.document.prose import inline
from rocwise.i18n import N_, Message, _
from rocwise.study.findings import Group

_SETS = {
    **dict.fromkeys(("train", "training", "训练集"), N_("in the training set")),
    **dict.fromkeys(("test", "testing", "测试集"), N_("in the test set")),
    **dict.fromkeys(("validation", "验证集"), N_("in the validation set")),
}


def scope_of(group: Group, by: object) -> Message | None:
    """Say where a result holds. ``by`` names the column of the subgroups.

    >>> print(scope_of(Group("test", "F", 5, time_unit="years"), "sex"))
    in the test set, in the subgroup sex = F, at 5 years
    """
    parts = []
    if group.split is not None:
        parts.append(Message(_words_for_set(group), name=group.split))
    if group.by is not None:
        parts.append(Message("in the subgroup {column} = {value}", column=by, value=group.by))
    if group.at is not None:
        parts.append(Message("at {horizon}", horizon=group.horizon))
    scope = parts.pop() if parts else None
    for part in reversed(parts):
        scope = Message("{scope}, {text}", scope=part, text=scope)
    return scope


def _words_for_set(group: Group) -> str:
    usual = _SETS.get(str(group.split).lower())
    if usual and (usual == _SETS["train"]) == group.training:
        return usual
    return N_("in the training set “{name}”") if group.training else N_("in the set “{name}”")


def with_scope(scope: Message | None, sentence: str, names: Iterable[str] = ()) -> str:
    """Begin a sentence with its scope. If it starts with one of the ``names``, that is kept.

    >>> with_scope(Message("at {horizon}", horizon="1 year"), "The AUC was 0.8.")
    'At 1 year, the AUC was 0.8.'
    """
    if scope is None or not sentence:
        return sentence
    text = (
        sentence if sentence.startswith(tuple(f"{name} " for name in names)) else inline(sentence)
    )
    whole = _("{scope}, {text}", scope=scope, text=text)
    return whole[:1].upper() + whole[1:]
