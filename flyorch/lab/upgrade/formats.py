"""Turns released journals, bundles and reports into today's formats, once their hashes are checked.

A trial also keeps its protocol as it was stored, since that is what was approved.
"""

from collections import Counter

from flyorch.lab.circuit.inquiry import concluded
from flyorch.lab.circuit.views import Protocol, Trial
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.trial import METRICS, SHARE, Metric
from flyorch.lab.views import JsonObject
from flyorch.text import some_of

REPORT = "flyorch-lab-report"
CHOOSING = "instruction_readout"
ON_SIMULATION = "An earlier release ran this on a Simulation, with flyorch's neuron model and tonic drive."
OLD_METRICS = {name: METRICS[name] for name in METRICS if name != "recruitment"} | {
    id: Metric(id=id, title=id.replace("_", " ").capitalize(), unit=unit, formula=formula)
    for id, unit, formula in (
        ("leg_recruitment", SHARE, "leg motor neurons that spike / all of them"),
        ("wing_recruitment", SHARE, "wing motor neurons that spike / all of them"),
        ("firing_order", SHARE, "1 if first spikes go descending, then leg, then wing, else 0"),
        ("backward_drive", "Hz", "the mean rate of the leg flexor motor neurons"),
        ("choice_change", SHARE, "1 if the instruction differs from the intact arm's, else 0"),
    )
}
READOUTS = {
    "leg_recruitment giant_fiber_escape": "TTMn",
    "wing_recruitment giant_fiber_escape": "DLMn*",
    "giant_fiber_escape": "TTMn,DLMn*",
    "mdn_backward_walking": "Ti flexor MN,Tr flexor MN",
    "sugar_feeding": "MN9",
    CHOOSING: "the readout",
}


def _only(fields: JsonObject, names: str) -> JsonObject:
    return {name: fields[name] for name in names.split() if name in fields}


def _hypothesis(old: JsonObject) -> JsonObject:
    """In format 1, which has no note, the author worded the claim."""
    circuit, metric = old["circuit"], old["primary_metric"]
    words = old.get("note", old["claim"]), old["falsification"], *old["limitations"]
    return _only(old, "id by perturbation target direction minimum_effect") | {
        "stimulus": old.get("stimulus"),
        "readout": old.get("readout") or READOUTS.get(f"{metric} {circuit}", READOUTS[circuit]),
        "metric": OLD_METRICS[metric].model_dump(),
        "design": {},
        "finding": old["finding"] and _only(old["finding"], "id text source doi provenance"),
        "note": " ".join(filter(None, words)),
        "cautions": old.get("cautions", []),
    }


def _role(group: JsonObject, hypothesis: JsonObject) -> str:
    if group["role"] in ("stimulus", "target", "readout", "sham"):
        return str(group["role"])
    if group["name"] == hypothesis["target"]:
        return "target"
    if group["role"] == "sensory" and hypothesis["perturbation"] == "silence":
        return "stimulus"
    return "readout" if group["role"] in ("leg", "wing", "mouth", "gate") else "watched"


def protocol_of(old: JsonObject) -> Protocol:
    was, groups = old.get("hypothesis", {}), old["groups"]
    design = _only(old["design"], "side rate_hz window_ms replicates seed shuffled")
    groups = [group | {"role": _role(group, was)} for group in groups]
    fields = _only(old, "lab brain rule")
    fields |= {"trial_version": 1, "design": design, "groups": groups}
    fields["cautions"] = [text for text in old["cautions"] if text != was.get("departure")]
    if not was:
        return Protocol(**fields, screening=_only(old["design"], "stimulus readout top by"))
    hypothesis, sham = _hypothesis(was), old["sham"]
    if "neuron_model" not in old:
        design |= _only(old["design"], "onset_ms duration_ms")
        design["silence_onset_ms"] = design["onset_ms"]
        hypothesis["stimulus"] = ",".join(one["name"] for one in groups if one["role"] == "stimulus") or None
        fields["cautions"].append(ON_SIMULATION)
    fields["sham"] = f"{some_of(sham['types'], 6)}, matched on {', '.join(sham['matched_on'])}."
    arms = [_only(arm, "name description stimulated silenced") for arm in old["arms"]]
    return Protocol(**fields, hypothesis=hypothesis, arms=arms, metrics=[*OLD_METRICS.values()])


def run_of(old: JsonObject) -> JsonObject:
    run = _only(old, "arm values") | {"pair": old["seed"], "censored": old["response"] == "censored"}
    chose = old["choice"] and f"{old['scene'] or 'In the dark'}: chose {old['choice']}"
    hashes = canonical_sha256(_only(old, "total_spikes spike_sha256 circuit_sha256"))
    return run | {"course": chose or " → ".join(old["order"]), "spikes_sha256": hashes}


def _trial(old: JsonObject) -> JsonObject:
    """A stored verdict is kept for checking. A trial that was run but not analysed gets its verdict now."""
    protocol, result = protocol_of(old["protocol"]), old["analysis"]
    trial = Trial(
        **_only(old, "id by follows protocol_sha256 approval run_by"),
        claim="",
        protocol=protocol,
        released=old["protocol"],
        refusal=old.get("withdrawn") and {"note": "", "withdrawn": old["withdrawn"]},
        runs=[run_of(run) for run in old.get("runs", ())],
        hits=protocol.screening and result,
    )
    fields = concluded(trial).model_dump(mode="json")
    if result and protocol.hypothesis:
        fields["analysis"] |= _only(result, "contrasts outcome")
    return fields


def evidence(old: JsonObject) -> JsonObject:
    """Searches, comparisons and the list of parents are covered by the file's hash, and then left behind."""
    if old["kind"] != REPORT:
        return _only(old, "lab brain") | {"trials": [*map(_trial, old["trials"] + old.get("screens", []))]}
    conduct, unruled = old["conduct"], Counter[str]()
    for lapse in conduct["lapses"]:
        span = range(lapse["first_trial"], lapse["last_trial"] + 1 if lapse["until"] else 10**9)
        unruled.update(trial["actor"] for trial in conduct["trials"] if trial["number"] in span)
    work = _only(old, "assignment charts") | _only(conduct, "names ruled actions")
    work |= {"lapses": [lapse["since"] for lapse in conduct["lapses"]], "unruled_trials": unruled}
    work |= {"setups": {}, "outside_trials": conduct["earlier_trials"]}
    work["trials"] = [trial | {"trial_version": old["trial_version"]} for trial in conduct["trials"]]
    trials = {trial["number"]: trial for trial in work["trials"]}
    work["series"] = [one | {"best": one["best"] and trials[one["best"]["trial"]]} for one in old["series"]]
    work["entries"] = [{key: one[key] for key in one if key != "assignment"} for one in conduct["entries"]]
    return _only(old, "lab brain files") | {"work": work}


class JournalUpgrade:
    """This upgrades the records of one journal in turn, as a step may mean the trial that came last."""

    def __init__(self) -> None:
        self._latest = ""

    def __call__(self, old: JsonObject) -> JsonObject:
        base = _only(old, "type format seq time previous actor action summary operation")
        base["operation"] = base["operation"] and _only(base["operation"], "id input_sha256 result")
        step = base | {"of": old.get("of") or self._latest}
        match old["type"]:
            case "lab_opened":
                return base | _only(old, "id brain")
            case "circuits_found" | "trial_analysed" | "trials_compared":
                return base | {"type": "noted"}
            case "hypothesis_drafted":
                return base | {"hypothesis": _hypothesis(old["hypothesis"])}
            case "trial_designed" | "screen_designed":
                trial = _trial(old.get("trial") or old["screen"])
                self._latest = trial["id"]
                return base | {"type": "trial_designed", "trial": trial}
            case "trial_approved" | "trial_rejected":
                return old | step
            case "trial_ran":
                return step | {"runs": [*map(run_of, old["runs"])]}
            case "screen_ran":
                return step | {"type": "trial_ran", "hits": old["analysis"]}
            case "evidence_saved":
                return base | _only(old["bundle"], "file trials")
            case "bench_tried":
                return old | {"trial_version": 1}
            case "bench_exported":
                kind = "hand-in" if old.get("is_hand_in") else "report"
                return base | {"file": old["archive"], "kind": kind}
        return old
