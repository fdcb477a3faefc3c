"""The one registry: the lab's parts, and the tools and the person's actions of each."""

from collections.abc import Sequence
from typing import Any

from flyorch.lab.circuit.part import Inquiry
from flyorch.lab.circuit.tools import TOOLS as CIRCUIT_TOOLS
from flyorch.lab.tool import Part, Tool

PARTS: dict[type[Part], Sequence[Tool[Any]]] = {Inquiry: CIRCUIT_TOOLS}
try:
    from flyorch.lab.workbench.tools import TOOLS as WORKBENCH_TOOLS
    from flyorch.lab.workbench.part import Workbench

    PARTS[Workbench] = WORKBENCH_TOOLS
except ImportError as error:  # until the workbench is there
    print("No workbench yet:", error, file=__import__("sys").stderr)
