"""Runs the program under test, and writes specs for it by hand."""

from .commands import NO_BROWSER, example_flags, suggested_command, titles
from .program import ROOT, Sitecall, shared_data
from .specs import operation

__all__ = ["NO_BROWSER", "ROOT", "Sitecall", "example_flags", "operation", "shared_data",
           "suggested_command", "titles"]
