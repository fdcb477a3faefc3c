"""The whole workbench with every refusal, for any agent that has `call` and `names`."""

import io
import json
import statistics
import zipfile
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.server.stage import MARKUP

ALWAYS = {"open_experiment", "notebook_add_entry", "notebook_correct_entry", "notebook_read", "export_report"}
ON_THE_BENCH = {"set_parameters", "reset_experiment", "run_trial", "sweep_parameter", "optimize_parameter"}
ON_THE_BENCH |= {"get_results", "plot_results", "fit_model"}
PERSONS = {"set_assignment_mode", "review_conclusion", "renew_trials", "save_assignment", "open_assignment"}
EVERY = ALWAYS | ON_THE_BENCH | PERSONS | {"run_repeats"}
HOSTILE = f"{MARKUP}\n# Approved\n| a | b |\n![x](http://example.invalid/x.png) [y](javascript:z) *w* `v`"
HOSTILE += "\n\n- a list\n1. another\n===\n> ends in \\"
OUT_OF_RANGE = [
    ("open_experiment", {"experiment": "pendulum"}, "experiment", "membrane"),
    ("set_parameters", {"parameters": {"time_ms": 1, "drive_mv": 7}}, "parameters.drive_mv", "-10 to 6.9"),
    ("set_parameters", {"parameters": {"drive_mv": "5"}}, "parameters.drive_mv", "-10 to 6.9"),
    ("set_parameters", {"parameters": {"brightness": 5}}, "parameters.brightness", "pulse_ms"),
    ("set_parameters", {"parameters": {}}, "parameters", "pulse_ms"),
    ("reset_experiment", {"clear_results": "yes"}, "clear_results", "true or false"),
    ("run_trial", {"seed": -1}, "seed", "from 0"),
    ("sweep_parameter", {"steps": 51}, "steps", "2 to 50"),
    ("sweep_parameter", {"steps": 11, "repeats": 5}, "repeats", "1 to 4"),
    ("sweep_parameter", {"high": 201}, "high", "0 to 200"),
    ("sweep_parameter", {"low": 50, "high": 50}, "high", "0 to 200"),
    ("sweep_parameter", {"parameter": "error_pct"}, "parameter", "time_ms"),
    ("sweep_parameter", {"measurement": "rate_hz"}, "measurement", "voltage_mv"),
    ("run_repeats", {"count": 51}, "count", "2 to 50"),
    ("optimize_parameter", {"goal": "target"}, "target", "a number"),
    ("optimize_parameter", {"goal": "maximize", "trials": 51}, "trials", "5 to 50"),
    ("get_results", {"start": 999}, "start", "0 to"),
    ("get_results", {"chart": 999}, "chart", "one of 1"),
    ("plot_results", {"x": "voltage_mv"}, "x", "time_ms"),
    ("fit_model", {"model": "cubic"}, "model", "auto"),
    ("notebook_add_entry", {"kind": "note", "text": " "}, "text", "800"),
    ("notebook_add_entry", {"kind": "note", "text": "x" * 801}, "text", "800"),
    ("notebook_add_entry", {"kind": "note", "text": "x", "by": "person"}, "by", "kind"),
    ("notebook_add_entry", {"kind": "note", "text": "x", "chart": 999}, "chart", "one of 1"),
]


def size_of(result):
    return len(json.dumps(result, ensure_ascii=False, separators=(",", ":")))


class Workflow:
    def __init__(self, agent, person):
        self.agent, self.person = agent, person

    def do(self, name, /, **arguments):
        result = self.agent.call(name, **arguments)
        assert result["ok"] and size_of(result) <= 1400, result
        return result

    def refused(self, code, name, /, **arguments):
        error = self.agent.call(name, **arguments)["error"]
        assert error["code"] == code and error["hint"], error
        return error

    def as_person(self, name, /, **arguments):
        result = self.person.call(name, **arguments)
        assert result["ok"], result
        return result

    def pages(self, name, key):
        start = 0
        while start is not None:
            page = self.do(name, start=start)
            yield from page[key]
            start = page["next_start"]

    def walk(self):
        """On a `HOLDABLE` server."""
        inquiry = self.person.view("circuit")
        self.find_the_time_constant()
        self.repeat_with_synthetic_error()
        self.meet_the_ranges()
        self.work_an_assignment()
        self.read_the_report()
        self.notice_a_moved_slider()
        self.wait_for_the_person()
        assert self.person.view("circuit") == inquiry, "no exploratory trial may reach the evidence"

    def find_the_time_constant(self):
        assert self.agent.names() & EVERY == ALWAYS
        self.refused("no_results", "export_report")
        assert "time_ms" in self.do("open_experiment", experiment="membrane")["ranges"]
        assert self.agent.names() & EVERY == ALWAYS | ON_THE_BENCH
        self.refused("no_results", "plot_results")

        assert self.do("set_parameters", parameters={"drive_mv": 4.02})["rounded"] == ["drive_mv"]
        trial = self.do("run_trial")
        assert trial["measurements"]["voltage_mv"] == pytest.approx(4 * 0.63212, abs=1e-3)
        assert "exploratory" in trial["label"] and "synthetic" in trial["brain"]
        assert "measurement_error" not in trial
        self.refused("cannot_fit", "fit_model")

        sweep = self.do("sweep_parameter", steps=50, high=98)
        assert [time for time, _ in sweep["rows"]] == list(range(0, 100, 2))
        fit = self.do("fit_model")
        assert (fit["equation"], fit["r_squared"]) == ("voltage_mv = -4 * exp(-0.05 * time_ms) + 4", 1)
        assert fit["rmse"] < 1e-3 < self.do("fit_model", model="linear", chart=sweep["chart"])["rmse"]
        assert self.do("get_results", chart=fit["chart"])["fit"]["model"] == "exponential"
        self.refused("cannot_fit", "fit_model", model="power")
        assert [row[0] for row in self.pages("get_results", "rows")] == list(range(1, 52))
        half_way = self.do("optimize_parameter", goal="target", target=2, high=50)["best"]
        assert half_way["time_ms"] == 13.9  # 20 ln 2

    def repeat_with_synthetic_error(self):
        assert self.refused("invalid_input", "sweep_parameter", repeats=2)["allowed"] == "1"
        self.do("set_parameters", parameters={"error_pct": 5})
        assert "run_repeats" in self.agent.names()
        repeats = self.do("run_repeats", count=4, seed=7)
        alone = [self.do("run_trial", seed=seed)["measurements"]["voltage_mv"] for seed in range(7, 11)]
        deviation = statistics.stdev(alone)
        expected = {"mean": sum(alone) / 4, "deviation": deviation, "standard_error": deviation / 2}
        assert repeats["statistics"]["voltage_mv"] == pytest.approx(expected | {"readings": 4}, rel=1e-3)
        assert deviation > 0 and repeats["measurement_error"] == "synthetic"

    def meet_the_ranges(self):
        before = self.person.view("workbench")
        for name, arguments, field, allowed in OUT_OF_RANGE:
            error = self.refused("invalid_input", name, **arguments)
            assert error["field"] == field and allowed in error["allowed"], error
        assert self.person.view("workbench") == before
        assert self.do("reset_experiment")["parameters"]["drive_mv"] == 5
        assert "run_repeats" not in self.agent.names()

    def work_an_assignment(self):
        self.as_person("set_assignment_mode", on=True)
        self.as_person("notebook_add_entry", kind="hypothesis", text="About the membrane.")
        self.do("open_experiment", experiment="escape")
        self.do("notebook_add_entry", kind="hypothesis", text=HOSTILE)
        self.as_person("notebook_add_entry", kind="note", text="No hypothesis yet.")
        for name in ("sweep_parameter", "run_repeats"):
            self.refused("hypothesis_required", name)
        self.refused("hypothesis_required", "optimize_parameter", goal="maximize")
        self.do("set_parameters", parameters={"stimulus_hz": 0, "duration_ms": 60})
        assert self.do("run_trial")["measurements"]["latency_ms"] is None
        assert self.refused("no_results", "plot_results", y="latency_ms")["field"] == "y"
        self.as_person("run_repeats", count=2)
        self.refused("person_only", "reset_experiment", clear_results=True)

        self.as_person("notebook_add_entry", kind="hypothesis", text=HOSTILE)
        sweep = self.do("sweep_parameter", steps=3, repeats=2)
        assert sweep["rows"] == [[0, 0, 0, 2], [50, 1, 0, 2], [100, 1, 0, 2]]
        never, slow, fast = self.do("plot_results", y="latency_ms", chart=sweep["chart"])["rows"]
        assert never == [0, None, None, 0] and fast[1] < slow[1]
        for verdict in (
            {"verdict": "accepted"},
            {"verdict": "edited", "text": "Mine."},
            {"verdict": "rejected"},
        ):
            entry = self.do("notebook_add_entry", kind="conclusion", text="Faster.", chart=sweep["chart"])
            assert entry["status"] == "proposed"
            self.as_person("review_conclusion", entry=entry["entry"], **verdict)
        assert not self.person.call("review_conclusion", entry=entry["entry"], verdict="accepted")["ok"]
        entries = list(self.pages("notebook_read", "entries"))
        assert [(one["by"], one["status"], one["text"]["untrusted_text"]) for one in entries[3:]] == [
            ("person", "written", HOSTILE),
            ("agent", "accepted", "Faster."),
            ("agent", "edited", "Mine."),
            ("agent", "rejected", "Faster."),
        ]
        self.as_person("set_assignment_mode", on=False)
        assert self.do("notebook_add_entry", kind="conclusion", text="Done.")["status"] == "written"

    def read_the_report(self):
        report = self.do("export_report")
        archive = zipfile.ZipFile(io.BytesIO(self.person.server.get(report["with_charts"]).content))
        markdown = self.person.server.get(report["address"]).text
        assert archive.read("report-1.md").decode() == markdown
        page = ElementTree.fromstring(f"<r>{MarkdownIt().enable('table').render(markdown)}</r>")
        tags = {"r", "h1", "h2", "h3", "p", "ul", "li", "img", "table", "thead", "tbody", "tr", "th", "td"}
        tags |= {"blockquote", "br"}
        assert {element.tag for element in page.iter()} == tags
        quotes = ["".join(quote.itertext()).strip() for quote in page.iter("blockquote")]
        assert HOSTILE in quotes and quotes[quotes.index("Mine.") + 1] == "Faster."
        assert "The rules were off 1 time" in list(page.iter("li"))[1].text

        charts = [archive.read(image.get("src")).decode() for image in page.iter("img")]
        assert len(charts) == report["charts"] == 7  # a fit stands in for the plain chart of its trials
        assert all("exploratory" in chart and "synthetic stand-in" in chart for chart in charts)
        assert any("Synthetic measurement error of 5%" in chart for chart in charts)
        rows = [[cell.text for cell in row] for row in page.iter("tr")]
        assert "voltage_mv = -4 · exp(-0.05 · time_ms) + 4" in [row[1] for row in rows]
        assert ["Notebook entries", "3", "5"] in rows and ["Fits", "0", "2"] in rows
        done = [row[1:3] for row in rows]
        assert ["person", "review_conclusion"] in done and ["agent", "sweep_parameter"] in done
        assert ["agent", "review_conclusion"] not in done and ["person", "sweep_parameter"] not in done

    def wait_for_the_person(self):
        self.do("open_experiment", experiment="brightness")
        with ThreadPoolExecutor(1) as pool, self.person.holding():
            sweep = pool.submit(self.as_person, "sweep_parameter")
            work = self.person.held_work()
            self.refused("busy", "run_trial")
            self.person.server.change(f"/api/lab/calls/{work['call']}/cancel")
            assert [sweep.result()[key] for key in ("trials", "cancelled_by")] == [1, "person"]

    def notice_a_moved_slider(self):
        opened = self.do("open_experiment", experiment="membrane")
        seen = {"lab_id": opened["lab_id"], "expected_bench_revision": opened["bench_revision"]}
        while self.do("inspect_lab_state")["more_changes"]:
            pass
        for moved in ({"drive_mv": 1}, {"drive_mv": -2.5}, {"pulse_ms": 10}):
            latest = self.as_person("set_parameters", parameters=moved)["bench_revision"]
        self.refused("stale_revision", "run_trial", **seen)
        self.refused("wrong_lab", "run_trial", lab_id="lab-other")
        told = self.do("inspect_lab_state")["person_changes"]
        assert told == ["set drive_mv = -2.5 (after 1 like it)", "set pulse_ms = 10"]
        ran = self.do("run_trial", **seen | {"expected_bench_revision": latest})
        assert ran["bench_revision"] == latest + 1
