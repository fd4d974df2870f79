"""Builds the Windows installer and the portable ZIP on Linux. See docs/windows.md."""
