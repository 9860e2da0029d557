"""Reads a ruleset's `between` section."""

from refdesk.rules.between import Between
from refdesk.rules.load.names import Names
from refdesk.rules.load.steps import StepReader
from refdesk.rules.source import Node


def read_between(node: Node, names: Names, reader: StepReader) -> Between:
    node.section(())
    return Between()
