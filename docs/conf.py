"""Sphinx's settings for the manual. `python run.py docs` builds it."""

import sys
from pathlib import Path

import rocwise

sys.path.insert(0, str(Path(__file__).parent / "_site"))

project, release = "rocwise", rocwise.__version__
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
    "bilingual_search",
    "generated_pages",
    "mathml",
]

myst_enable_extensions = ["dollarmath", "html_image"]
myst_dmath_allow_digits = False  # so that "$5 to $10" is no formula
myst_dmath_allow_space = False
myst_heading_anchors = 4
smartquotes = False  # it would turn the two hyphens of a flag into a dash

default_role = "py:obj"
suppress_warnings = ["ref.python"]  # a name such as `positive` belongs to many results
autodoc_default_options = {"member-order": "bysource", "exclude-members": "count, index"}
autodoc_preserve_defaults = True
autodoc_mock_imports = ["lightgbm", "pyspark", "torch", "torchmetrics", "xgboost"]
autosummary_generate = False
napoleon_use_ivar = True
maximum_signature_line_length = 90
python_display_short_literal_types = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"rocwise {release}"
html_static_path = ["_site/static"]
html_css_files = ["manual.css"]
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False
html_math_renderer = "mathml"
html_search_language = "en-zh"
html_show_search_summary = False  # a browser lets a page that is a file read no other
html_favicon = "../src/rocwise/app/assets/icon.svg"
