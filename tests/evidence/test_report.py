import csv
import html
import io
import json
import re
import zipfile
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import jsonschema
import pytest

from flyorch.evidence.document import Bullets, Quote, Table, to_html, to_markdown
from flyorch.evidence.outline import Chart, draw_charts
from flyorch.evidence.schemas import schema_files
from flyorch.selectors.seeing.frame import decode_png
from tests.support.fake import CODEX, OPENCODE, RANDOM, SOLUTION
from tests.support.projects import MENDED, SOURCE, python_project
from tests.support.running import contents

DOCS = Path(__file__).parents[2] / "docs"
USER, SESSION, KEY = "mirabelle", "conv-planted-77", "correct-horse-battery"
SECRETS = ["sk-live0123456789abcdefghij", "hunter2hunter2", "MIIEvQIBADANBgkq", KEY]
PLANTED = (
    f"{SESSION} by {USER} in /home/{USER}/work/app and C:\\Users\\{USER}\\app with {SECRETS[0]}, "
    f"password={SECRETS[1]} and {KEY}\n-----BEGIN PRIVATE KEY-----\n{SECRETS[2]}\n-----END PRIVATE KEY-----"
)
COMMENT = "".join(f"# {line}\n" for line in PLANTED.splitlines())


def report(flyorch, folder, *flags, **env):
    flyorch.on_run("report", "--output-dir", folder, *flags, **env).expect(0)
    return contents(folder)


def unpacked(files):
    """With the members of every zip file, however deep."""
    for name, content in files.items():
        yield name, content
        if name.endswith((".flyrec", ".zip")):
            with zipfile.ZipFile(io.BytesIO(content)) as inner:
                yield from unpacked({f"{name}:{member}": inner.read(member) for member in inner.namelist()})


def holding(files, words):
    return [name for name, content in unpacked(files) if words.encode() in content]


def test_the_report_has_every_turn_figure_and_label_and_is_the_same_twice(flyorch, pilot, tmp_path):
    files = report(flyorch, tmp_path / "first")
    assert files == report(flyorch, tmp_path / "second", TZ="Asia/Tokyo", LC_ALL="C")

    facts, page = json.loads(files["pilot.json"]), files["pilot.md"].decode()
    turns = [turn for attempt in facts["attempts"] for turn in attempt["turns"]]
    seals = [record.seal for record in flyorch.records("decided")]
    rows = list(csv.DictReader(io.StringIO(files["turns.csv"].decode())))
    assert [turn["decision"]["seal"] for turn in turns] == [row["seal"] for row in rows] == seals
    assert [(c["name"], c["successes"]) for c in facts["conditions"]] == [
        ("adaptive", 2),
        ("frozen", 2),
        ("random", 2),
    ]
    shapes = {
        (bool(turn["window"]), turn["frame"] and decode_png(files[turn["frame"]]).shape) for turn in turns
    }
    assert shapes == {(True, (180, 320, 3)), (False, None)}
    for document, pattern in (
        (page, r"\]\((.*?)\)"),
        (files["index.html"].decode(), r'(?:href|src)="(.*?)"'),
    ):
        assert set(re.findall(pattern, document)) <= files.keys()
        for words in (
            "says nothing about flies",
            facts["brain"]["sha256"],
            "seeds were 1729, 1730",
            "raw provider events",
        ):
            assert words in document
    assert facts["journal_sha256"] in files["CITATION.cff"].decode()

    provenance = {"raster": "simulation_predicted", "readout": "simulation_predicted", "tests": "measured"}
    for name, label in (provenance | {"calls": "derived", "calibration": "derived"}).items():
        text = "".join(ElementTree.fromstring(files[f"figures/{name}.svg"]).itertext())
        assert f"Provenance: {label}. Brain: synthetic" in text


def test_the_published_schemas_are_current_and_fit(flyorch, pilot, tmp_path):
    for name, schema in schema_files().items():
        assert (DOCS / name).read_bytes() == schema, "run: python -m flyorch.studies.report docs/schemas"
    whole, line = (jsonschema.Draft202012Validator(json.loads(schema)) for schema in schema_files().values())
    records = [json.loads(text) for text in (pilot / "journal.jsonl").read_text().splitlines()]
    for record in records:
        line.validate(record)
    assert not line.is_valid({**records[3], "instruction": "guess"})
    for facts in (
        report(flyorch, tmp_path / "report")["pilot.json"],
        (DOCS / "results/demo/pilot.json").read_bytes(),
    ):
        whole.validate(json.loads(facts))


def test_the_results_in_the_docs_verify(flyorch, standin_dir):
    flyorch("verify", "--run-dir", DOCS / "results/demo/run.flyrec", "--data-dir", standin_dir).expect(0)


@pytest.mark.parametrize("own_task", [False, True], ids=["built-in", "own task with its source"])
def test_nothing_planted_is_published_and_the_archive_still_verifies(flyorch, fake, tmp_path, own_task):
    flyorch.env |= {"USER": USER, "LOGNAME": USER, "HOME": str(tmp_path / USER), "MY_PASS": KEY}
    error = {
        "type": "error",
        "sessionID": "conv-failed-88",
        "error": {"data": {"message": f"status 401 conv-failed-88 {PLANTED}"}},
    }
    error["error"]["data"]["responseHeaders"] = {"x": "RAW-EVENT"}
    edit = {SOURCE: COMMENT + MENDED} if own_task else {"discount.py": f"# {tmp_path}/x\n{COMMENT}{SOLUTION}"}
    turn = {"say": f"{PLANTED} {tmp_path}/run", "session": SESSION, "stderr": "RAW-EVENT"}
    fake.script(send1={"lines": [json.dumps(error)], "exit": 1}, always=turn, fix={**turn, "write": edit})
    flags = ("--model", f"/home/{USER}/model.gguf", "--api-key-env", "MY_PASS", *RANDOM, "--repeats", "1")
    if own_task:
        more = {"src/dates/config.py": COMMENT, ".env": "X=" + SECRETS[1], "logo.bin": b"\0" + KEY.encode()}
        task = python_project(
            tmp_path / "project",
            more,
            name=f"{USER} app",
            goal=PLANTED,
            env={"PYTHONPATH": "{workspace}/src", "DB_PASSWORD": SECRETS[1]},
        )
        flags += ("--task", task)
    flyorch.run(*OPENCODE, *flags).expect(1)
    flyorch.run().expect(0)

    files = report(flyorch, tmp_path / "report", "--with-source")
    for private in (
        USER,
        SESSION,
        "conv-failed-88",
        "RAW-EVENT",
        "step_finish",
        str(tmp_path),
        "work/app",
        *SECRETS,
    ):
        assert holding(files, private) == [], private
    for kind in ("transcript.jsonl", "patch", "details.json"):
        assert any(name.endswith(kind) for name in holding(files, "[user]")), kind
    result = (
        flyorch("verify", "--run-dir", tmp_path / "report/run.flyrec", "--rescore", "--json").expect(0).json
    )
    assert "4 scores, from the stored patches" in result["checked"]


def test_a_users_source_is_published_only_on_request_and_a_new_export_takes_it_back(flyorch, fake, tmp_path):
    error = json.dumps({"type": "turn.failed", "error": {"message": f"status 401 at {MENDED}"}})
    fake.script(send1={"lines": [error]}, always={"say": MENDED}, fix={"write": {SOURCE: MENDED}})
    flyorch.run(*CODEX, *RANDOM, "--task", python_project(tmp_path / "project", goal="MY-GOAL")).expect(1)
    flyorch.run().expect(0)
    quotes = ("year % 100", "test_century", "leap.py", "MY-GOAL")
    files = report(flyorch, tmp_path / "report", "--with-source")
    assert all(holding(files, words) for words in quotes)

    (tmp_path / "report/figures/mine.png").write_text("mine")
    files = report(flyorch, tmp_path / "report")
    assert files["figures/mine.png"] == b"mine"
    assert not any(holding(files, words) for words in quotes)
    assert "diffs (1)" in json.loads(files["pilot.json"])["withheld"]
    source = ("verify", "--run-dir", tmp_path / "report/run.flyrec")
    assert flyorch(*source).expect(0).stdout.startswith("IDENTICAL")
    assert flyorch(*source, "--rescore").expect(1).stdout.startswith("PARTIAL")


def test_a_users_words_stay_text(flyorch, fake, tmp_path):
    name = "=1+<script>[x](y)|$a$\x1b[31m"
    flags = (
        "--task",
        python_project(tmp_path / "project", name=name),
        "--max-calls",
        "1",
        "--model",
        "<b>$x$&",
    )
    done = flyorch("run", *OPENCODE, *RANDOM, *flags, "--run-dir", flyorch.run_dir)
    assert "\x1b" not in done.expect(4).stdout + done.stderr
    files = report(flyorch, tmp_path / "report")
    assert files["pilot.md"].startswith(rb"# flyorch run: =1+\<script\>\[x\](y)\|\$a\$" + b"\n")
    assert b"<h1>flyorch run: =1+&lt;script&gt;" in files["index.html"]
    assert files["turns.csv"].splitlines()[1].startswith(b"'=1+<script>")
    assert "model <b>$x$&" in "".join(ElementTree.fromstring(files["figures/tests.svg"]).itertext())
    assert "figures/raster.svg" not in files


def test_a_missing_run_and_a_folder_in_use_are_refused(flyorch, finished_pilot, tmp_path):
    assert "no run in" in flyorch.on_run("report").error
    assert "no run under runs/" in flyorch("status").error
    (tmp_path / "index.html").write_text("mine")
    assert (
        "its own index.html" in flyorch("report", "--run-dir", finished_pilot, "--output-dir", tmp_path).error
    )
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_a_figure_names_its_brain_and_agent_in_full_however_long():
    brain = "FlyWire v783 (2,309,630 connections of 5 or more synapses, within each hemisphere only)"
    named, backend = (SimpleNamespace(label=one) for one in (brain, "Codex, model provider/a-long-name"))
    ((_, svg),) = draw_charts(
        SimpleNamespace(brain=named, backend=backend), [Chart("name", "derived", lambda axes: "Title")]
    )
    lines = re.findall(r">([^<>]*(?:Brain|a-long-name)[^<>]*)</text>", svg.decode())
    assert (
        " ".join(lines) == f"Provenance: derived. Brain: {brain}. Agent: Codex, model provider/a-long-name."
    )
    assert max(map(len, lines)) <= 125


@pytest.mark.parametrize(
    "text", ["- a", "1. a", "2) b", "=", "+ <b>x</b>", "# *a* [b](c) `d` &amp;", "![a](b) | c"]
)
def test_text_stays_text_wherever_it_stands(text):
    page = to_html(
        "title", to_markdown([text, Bullets([text]), Table([text], [[text]]), Quote(f"a\n{text}")])
    )
    body = page.partition("</style>")[2]
    assert body.count(html.escape(text)) == 5
    assert set(re.findall(r"<(\w+)", body)) == {
        "p",
        "ul",
        "li",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "blockquote",
        "br",
    }
