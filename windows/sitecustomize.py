"""Keeps matplotlib's list of fonts in rocwise's own cache, which the uninstaller removes."""

import os

if local := os.environ.get("LOCALAPPDATA"):
    os.environ["MPLCONFIGDIR"] = rf"{local}\rocwise\Cache\matplotlib"
