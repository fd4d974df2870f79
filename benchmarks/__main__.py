"""Run rocwise beside its peers and print the ratio table: ``python -m benchmarks [--quick]``."""

import argparse
import importlib
import os
import pkgutil
import subprocess
import sys

from benchmarks import speed

GROUPS = [module.name for module in pkgutil.iter_modules(speed.__path__)]
QUICK_GROUPS = ["binary", "uncertainty", "start"]


def duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6)):
        if seconds * scale >= 1 or unit == "µs":
            return f"{float(f'{seconds * scale:.3g}'):,g} {unit}"
    return None


def print_rows(group, quick):
    for row in importlib.import_module(f"benchmarks.speed.{group}").rows(quick):
        ratio = row.theirs / row.ours
        target = "" if row.target is None else f"{row.target:,.3g}x".replace("1e+03", "1,000")
        if row.target is not None and ratio < row.target:
            target += " **missed**"
        shown = f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.1f}x"
        cells = (row.work, duration(row.ours), row.peer, duration(row.theirs), shown, target)
        print("|", " | ".join((*cells, row.note)), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; all by default")
    parser.add_argument("--quick", action="store_true", help="the main rows, in about a minute")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        return print_rows(options.groups[0], options.quick)
    print("| Work | rocwise | Peer | Its time | Ratio | Target | Note |")
    print("|---|--:|---|--:|--:|---|---|", flush=True)
    # Each group has a process of its own, so a peer that crashes takes no other row with it.
    command = [sys.executable, "-m", "benchmarks", "--here", *["--quick"] * options.quick]
    groups = options.groups or (QUICK_GROUPS if options.quick else GROUPS)
    env = os.environ | {"PYTHONUTF8": "1"}
    failed = [group for group in groups if subprocess.run([*command, group], env=env).returncode]
    return f"failed: {', '.join(failed)}" if failed else None


if __name__ == "__main__":
    sys.exit(main())
