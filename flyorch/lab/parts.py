"""The one registry: the lab's parts, and the tools and the person's actions of each."""

from collections.abc import Sequence
from typing import Any

from flyorch.lab.circuit.part import Inquiry
from flyorch.lab.circuit.tools import TOOLS as CIRCUIT_TOOLS
from flyorch.lab.tool import Part, Tool
from flyorch.lab.workbench.part import Workbench
from flyorch.lab.workbench.tools import TOOLS as WORKBENCH_TOOLS

PARTS: dict[type[Part], Sequence[Tool[Any]]] = {Inquiry: CIRCUIT_TOOLS, Workbench: WORKBENCH_TOOLS}
