"""Build the manual into the package, where the page's Help serves it and a wheel includes it."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

ROOT = Path(__file__).parents[1]
SITE = ROOT / "src" / "rocwise" / "app" / "manual"


def build(site=SITE, *, strict=False):
    """Return Sphinx's exit code. A build that fails leaves the earlier site as it was."""
    with tempfile.TemporaryDirectory() as scratch:
        pages, strictly = Path(scratch, "html"), ["--fail-on-warning"] if strict else []
        code = build_main(["-q", *strictly, "-d", scratch, str(ROOT / "docs"), str(pages)])
        if code == 0:
            shutil.rmtree(site, ignore_errors=True)
            shutil.copytree(pages, site, ignore=shutil.ignore_patterns(".*", "*.map", "*.inv"))
            print(f"Wrote {site / 'index.html'}")
    return code


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python run.py docs", description=__doc__)
    parser.add_argument("--strict", action="store_true", help="fail on a broken link or page")
    sys.exit(build(strict=parser.parse_args().strict))
