import json
import re

from flyorch.selectors.frame import decode_png
from tests.support.fake import OPENCODE, RANDOM, SOLVES
from tests.support.projects import python_project
from tests.support.running import contents


def report(flyorch, folder):
    flyorch.on_run("report", "--output-dir", folder).expect(0)
    return contents(folder)


def test_the_report_has_every_turn_its_labels_and_nothing_private(flyorch, fake, small_brain_dir, tmp_path):
    planted = {"say": f"PLANTED {tmp_path}", "session": "ses_planted", "stderr": "PLANTED"}
    fake.script(send1={**planted, "exit": 1}, always={**planted, **SOLVES})
    summary = flyorch.run(*OPENCODE, "--data-dir", small_brain_dir).expect(0).json
    files = report(flyorch, tmp_path / "first")
    assert files == report(flyorch, tmp_path / "second")

    pilot, page = json.loads(files["pilot.json"]), files["pilot.md"].decode()
    turns = [turn for attempt in pilot["attempts"] for turn in attempt["turns"]]
    assert [turn["call"] for turn in turns] == list(range(1, summary["calls_used"] + 1))
    assert [turn["decision"]["seal"] for turn in turns] == [
        record.seal for record in flyorch.records("decided")
    ]
    assert [(c["name"], c["successes"]) for c in pilot["conditions"]] == [
        ("adaptive", 1),
        ("frozen", 2),
        ("random", 2),
    ]
    assert set(re.findall(r"\((frames/.*?)\)", page)) == {turn["frame"] for turn in turns}
    assert {decode_png(files[turn["frame"]]).shape for turn in turns} == {(180, 320, 3)}
    assert "synthetic" in page
    assert pilot["brain"]["synthetic"]
    for private in ("PLANTED", "ses_planted", "step_finish", str(tmp_path), "127.0.0.1"):
        assert not any(private.encode() in content for content in files.values())


def test_a_users_words_stay_text(flyorch, fake, tmp_path):
    task = python_project(tmp_path / "project", name="<b>[x](y)|\x1b[31m")
    done = flyorch(
        "run", *OPENCODE, *RANDOM, "--task", task, "--max-calls", "0", "--run-dir", flyorch.run_dir
    )
    assert "\x1b" not in done.expect(4).stdout + done.stderr
    assert report(flyorch, tmp_path / "report")["pilot.md"].startswith(
        rb"# flyorch run: \<b\>\[x\](y)\|" + b"\n"
    )


def test_a_missing_run_is_said(flyorch):
    assert "no run in" in flyorch.on_run("report").error
    assert "no run under runs/" in flyorch("status").error
