"""What has been published about each circuit. The citations come from other projects' source lists."""

from flyorch.lab.circuit.views import CircuitId, Finding

COMMAND, GATE = "command", "gate"  # targets that each brain names in its own way


def _finding(id: str, text: str, source: str, doi: str | None, **facts: object) -> Finding:
    background: dict[str, object] = {"perturbation": None, "targets": [], "one_sided": False, "predicts": {}}
    cited = {"id": id, "text": text, "source": source, "doi": doi, "provenance": "measured"}
    return Finding.model_validate(background | cited | facts)


ESCAPE = ("response_probability", "leg_recruitment", "wing_recruitment", "firing_order")
RETREAT = ("backward_drive", "response_probability", "leg_recruitment")
READOUT = {"choice_change": "increase", "left_right_bias": "either"}
RULE = "The readout rule, after flycoding"

FINDINGS: dict[CircuitId, tuple[Finding, ...]] = {
    "giant_fiber_escape": (
        _finding(
            "gf_activation",
            "Activating the Giant Fiber triggers short-mode escape.",
            "von Reyn 2014",
            "10.1038/nn.3741",
            perturbation="activate",
            targets=["DNp01"],
            predicts=dict.fromkeys(ESCAPE, "increase"),
        ),
        _finding(
            "gf_silencing",
            "Silencing the Giant Fiber reduces short-mode escape.",
            "von Reyn 2014",
            "10.1038/nn.3741",
            perturbation="silence",
            targets=["DNp01"],
            predicts=dict.fromkeys(ESCAPE, "decrease"),
        ),
        _finding(
            "gf_motor_paths",
            "The Giant Fiber drives TTMn for the jump, and DLMn through PSI for the wings.",
            "King and Wyman 1980",
            "10.1007/BF01205017",
        ),
        _finding("looming_detection", "LPLC2 detects looming.", "Klapoetke 2017", "10.1038/nature24626"),
    ),
    "mdn_backward_walking": (
        _finding(
            "mdn_activation",
            "Activating MDN causes backward walking.",
            "Bidaye 2014",
            "10.1126/science.1249964",
            perturbation="activate",
            targets=["MDN"],
            predicts=dict.fromkeys(RETREAT, "increase"),
        ),
        _finding(
            "mdn_silencing",
            "Silencing MDN impairs retreat.",
            "Bidaye 2014",
            "10.1126/science.1249964",
            perturbation="silence",
            targets=["MDN"],
            predicts=dict.fromkeys(RETREAT, "decrease"),
        ),
        _finding(
            "mdn_one_side",
            "Activating MDN on one side biases backward turning.",
            "Sen 2017",
            "10.1016/j.cub.2017.02.008",
            perturbation="activate",
            targets=["MDN"],
            one_sided=True,
            predicts={"left_right_bias": "either"},
        ),
        _finding(
            "mdn_leg_paths",
            "Under MDN, LBL40 serves the hind leg's power stroke and LUL130 its lift.",
            "Feng 2020",
            "10.1038/s41467-020-19936-x",
        ),
    ),
    "instruction_readout": (
        _finding(
            "readout_silencing",
            "Right minus left picks Fix at +2 Hz and Test at -2 Hz, so silencing a side can move the choice.",
            RULE,
            None,
            provenance="derived",
            perturbation="silence",
            targets=[COMMAND],
            predicts=READOUT,
        ),
        _finding(
            "readout_activation",
            "Right minus left picks Fix at +2 Hz and Test at -2 Hz, so driving a side can move the choice.",
            RULE,
            None,
            provenance="derived",
            perturbation="activate",
            targets=[COMMAND],
            predicts=READOUT,
        ),
        _finding(
            "gate_silencing",
            "With no spike in the gate, the choice is Investigate.",
            RULE,
            None,
            provenance="derived",
            perturbation="silence",
            targets=[GATE],
            predicts={"choice_change": "increase"},
        ),
    ),
    "sugar_feeding": (
        _finding(
            "sugar_activation",
            "Activating sugar neurons drives the feeding motor neuron MN9 in this neuron model.",
            "Shiu 2024",
            "10.1038/s41586-024-07763-9",
            provenance="simulation_predicted",
            perturbation="activate",
            targets=["LB3c"],
            predicts={"response_probability": "increase"},
        ),
    ),
}
