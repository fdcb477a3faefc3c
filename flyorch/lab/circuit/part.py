from typing import Any

from flyorch.lab.circuit.views import CircuitView, NextAction
from flyorch.lab.tool import Part


class Inquiry(Part):
    name = "circuit"
    records = ()

    def fold(self, record: Any) -> None: ...

    def view(self) -> CircuitView:
        return CircuitView(
            lab_id=self.lab.id,
            revision=0,
            question=None,
            follow_up_budget=36,
            discovery=None,
            hypothesis=None,
            next_action=NextAction(name="find_fly_circuits", by="anyone", why="", input={}),
            trial=None,
            rejection=None,
            comparison=None,
            earlier=[],
            bundles=[],
        )
