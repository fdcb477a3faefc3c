"""The one thing to do next, in every state of the inquiry."""

from typing import TYPE_CHECKING

from flyorch.lab.circuit.catalogue import usual_design
from flyorch.lab.circuit.views import NextAction

if TYPE_CHECKING:
    from flyorch.lab.circuit.part import Inquiry

FIND, DESIGN = "find_fly_circuits", "design_stimulation_trial"


def next_step(inquiry: "Inquiry") -> NextAction:
    def action(name: str, why: str, **known: object) -> NextAction:
        given = {"lab_id": inquiry.lab.id, "expected_revision": inquiry.revision, **known}
        return NextAction(
            name=name, by="person" if name == "approve_trial" else "anyone", why=why, input=given
        )

    trial, discovery, fresh = inquiry.trial, inquiry.discovery, f"{inquiry.lab.id}-{inquiry.revision}"
    if discovery is None:
        return action(FIND, "Find the circuits that bear on the question.")
    # A search would set aside an approved trial, so that is seen through first.
    if inquiry.question != inquiry.pursued and (inquiry.saved or not (trial and trial.approval)):
        return action(FIND, "The person has asked a new question. Find the circuits that bear on it.")
    if inquiry.hypothesis is None:
        if (best := discovery.candidates[0]).rejected:
            topics = "; ".join(one.title for one in discovery.candidates if one.metrics)
            return action(FIND, f"Every circuit was rejected. This brain has: {topics}.")
        return action("draft_fly_hypothesis", "Draft a claim that a finding backs.", circuit=best.circuit)
    if trial is None:
        why = "Design a trial. These are the usual settings."
        return action(DESIGN, why, **usual_design(inquiry.hypothesis).model_dump())
    if inquiry.rejection is not None:
        why = "The person rejected a trial with these settings. Change what they object to."
        return action(DESIGN, why, **trial.protocol.design.model_dump())
    if inquiry.outdated:
        why = "The engine has changed since this trial was designed. Design it again, for a new approval."
        return action(DESIGN, why, **trial.protocol.design.model_dump())
    if trial.approval is None:
        why = "Only the person can approve the trial, on the lab's page. It waits for them."
        return action("approve_trial", why, protocol_sha256=trial.protocol_sha256)
    if not trial.complete:
        why = (
            "Go on with the cancelled trial, if that is wanted." if trial.runs else "Run the approved trial."
        )
        return action("run_fly_simulation", why, operation_id=fresh, protocol_sha256=trial.protocol_sha256)
    if trial.analysis is None:
        return action("analyze_fly_behavior", "Work out the metrics and decide the hypothesis.")
    if inquiry.comparison is None and not inquiry.saved:
        return action("compare_fly_trials", "Set the trial beside earlier ones.")
    if not inquiry.saved:
        return action("save_fly_evidence", "Save the evidence.", operation_id=fresh)
    if inquiry.comparison and (follow_up := inquiry.comparison.follow_up):
        why = "The experiment is finished and saved. If the follow-up is wanted, design it."
        return action(DESIGN, why, **follow_up.design.model_dump())
    return action(FIND, "The experiment is finished and saved. A new question starts here.")
