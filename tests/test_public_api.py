"""What public calls return is exported, typed and documented, and mypy catches a misspelling."""

import ast
import inspect
import os
import re
import subprocess
import sys
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, NoReturn, get_args, get_origin, get_type_hints

import pytest

import rocwise as rw
from rocwise import metrics

# The members that may return Any, by why no type can be named.
UNTYPED = {
    "a value from the user's own column": {"positive", "negative"},
    "a pandas, Polars or Arrow frame, as the user gave": {"table", "points"},
    "one Axes or an array of them, by the kind of figure": {"draw", "plot"},
    "whichever result the file holds": {"load"},
}

EXPORTS = {
    name: getattr(module, name)
    for module, names in ((rw, rw.__all__), (metrics, metrics._OWN))
    for name in names
}
CLASSES = {name: each for name, each in EXPORTS.items() if inspect.isclass(each)}


def is_ours(thing):
    return thing.__module__.split(".")[0] == "rocwise"


def members():
    """Give the name and function of everything public, and whether it is a property."""
    yield from ((name, each, False) for name, each in EXPORTS.items() if inspect.isfunction(each))
    for owner, kind in CLASSES.items():
        for name in (name for name in dir(kind) if not name.startswith("_")):
            member = inspect.getattr_static(kind, name)
            function = getattr(member, "fget", None) or getattr(member, "func", member)
            function = getattr(function, "__func__", function)
            if inspect.isfunction(function) and is_ours(function):
                yield f"{owner}.{name}", function, isinstance(member, property | cached_property)


@cache
def names_in(module):
    """Give a module's names, with those that it imports only for type checkers."""
    names = dict(vars(sys.modules[module]))
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(ast.unparse(node.body), names)
    return names


def returned(function):
    return get_type_hints(function, names_in(function.__module__))["return"]


def classes_in(hint):
    if get_origin(hint) is not Literal:
        yield from (each for each in [get_origin(hint) or hint] if inspect.isclass(each))
        for part in get_args(hint)[-1:] if get_origin(hint) is Callable else get_args(hint):
            yield from classes_in(part)


def has_section(thing, title):
    return bool(re.search(rf"^{title}\n-+\n\S", inspect.cleandoc(thing.__doc__ or ""), re.M))


def test_the_walk_reaches_functions_methods_and_properties():
    found = {name: returned(function) for name, function, _ in members()}
    assert found["roc"] is rw.Curve
    assert found["Multiclass.confusion"] is rw.Confusion
    assert rw.Term in classes_in(found["Combination.terms"])


def test_every_returned_class_is_exported():
    lacking = {
        (name, kind.__name__)
        for name, function, _ in members()
        for kind in classes_in(returned(function))
        if is_ours(kind) and kind not in CLASSES.values()
    }
    assert lacking == set()


def test_only_labels_and_frames_are_untyped():
    untyped = {name for name, function, _ in members() if returned(function) is Any}
    allowed = set().union(*UNTYPED.values())
    assert {name for name in untyped if name.split(".")[-1] not in allowed} == set()
    assert allowed <= {name.split(".")[-1] for name in untyped}


def test_every_call_says_what_it_returns():
    silent = {
        name
        for name, function, is_property in members()
        if not is_property
        and returned(function) not in (type(None), NoReturn)
        and not has_section(function, "Returns")
    }
    assert silent == set()


def test_every_result_lists_its_attributes():
    results = {name: kind for name, kind in CLASSES.items() if not issubclass(kind, Exception)}
    assert {name for name, kind in results.items() if not has_section(kind, "Attributes")} == set()


MISSPELT = """\
import rocwise as rw
curve = rw.roc([0, 1], [1, 2])
curve.auc(ci="bootstrap").value + curve.cutoff().sensitivity.value
curve.auc(ci="bootsrap")  # arg-type
curve.cutoff().sensitivty  # attr-defined
curve.cutoff().rates.sensitivty  # attr-defined
rw.compare(curve, curve, paired=True, metric="gini", ci="delong").p_value
rw.compare(curve, curve, paired=True, ci="bootsrap")  # arg-type
rw.compare(curve, curve, paired=True, metric="auk")  # arg-type
rw.multiclass([0, 1, 2], [1, 2, 3]).auc("marco")  # arg-type
rw.time_roc([1, 2], [1, 0], [2, 1], at=1, censoring="coks")  # arg-type
curve.plot("sroc")  # arg-type
rw.time_roc([1, 2], [1, 0], [2, 1], at=1).plot("time")
rw.power(0.8, power=0.9).positivs  # attr-defined
rw.rok  # attr-defined
"""


def test_mypy_catches_a_misspelt_option_or_attribute(tmp_path):
    pytest.importorskip("mypy")
    # Reading the other libraries' types would take most of the time.
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nno_site_packages = True\nignore_missing_imports = True\nfollow_imports = silent"
    )
    output = subprocess.run(
        [sys.executable, "-m", "mypy", "-c", MISSPELT],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(Path(rw.__file__).parents[1])},
        capture_output=True,
        text=True,
    ).stdout
    found = re.findall(r"^<string>:(\d+): error: .*\[([\w-]+)\]$", output, re.M)
    lines = enumerate(MISSPELT.splitlines(), 1)
    assert found == [(str(n), line.split("# ")[1]) for n, line in lines if "#" in line], output
