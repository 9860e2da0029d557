"""The command line. It does the window's work without a window, and never imports Qt."""

from refdesk.cli.main import main

__all__ = ["main"]
