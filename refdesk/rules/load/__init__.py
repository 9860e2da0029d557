"""Reads a ruleset's file into its model. Every fault is reported with its line."""

from refdesk.rules.load.ruleset import read_ruleset

__all__ = ["read_ruleset"]
