"""What a user gets who sets no option."""

import tomllib

import pytest

from flyneural import prepare
from flyorch import Run
from tests.support.fake import CODEX
from tests.support.projects import MENDED, MENDS, SHELL_TEST, SOURCE, git, python_project, write_task

SERVER = CODEX[4:]


@pytest.fixture
def project(tmp_path):
    keys = {"test": SHELL_TEST, "conditions": ["always-fix"], "backend": "codex", "model": "fake-1"}
    return python_project(tmp_path / "project", **keys).parent


def test_commands_find_the_task_its_agent_and_its_runs_from_any_folder(flyorch, fake, project):
    fake.script(fix=MENDS)
    done = flyorch("run", *SERVER, "--json", cwd=project / "tests").expect(0)
    assert (done.json["policy"], done.json["backend"]["model"]) == ("work", "fake-1")
    assert "no language model" not in done.stderr
    (place,) = (project / "runs").iterdir()
    assert flyorch("run", "--json", cwd=project).expect(0).json["run_dir"] == f"runs/{place.name}"
    assert len(fake.sends) == 1
    flyorch("apply", cwd=(project / SOURCE).parent).expect(0)
    assert (project / SOURCE).read_text() == MENDED

    toy = ("run", "--conditions", "always-fix", "--repeats", 1, "--json")
    assert flyorch(*toy, "--task", "discount", cwd=project).expect(0).json["task"] == "discount"
    (inner := project / "vendor").mkdir()
    git(inner, "init")
    assert flyorch(*toy, cwd=inner).expect(0).json["task"] == "discount"


def test_a_flag_outranks_the_task_file_until_the_file_changes(flyorch, fake, project):
    def model(*flags):
        fake.script(always={"stderr": "status 401", "exit": 1})
        return flyorch("run", *SERVER, *flags, "--json", cwd=project).expect(1).json["backend"]["model"]

    assert [model("--model", "other"), model()] == ["other", "other"]
    write_task(project, test=SHELL_TEST, conditions=["always-fix"], backend="codex", model="third")
    assert model() == "third"
    local = flyorch("run", "--backend", "local", "--max-calls", 0, "--json", cwd=project)
    assert (local.json["backend"]["name"], local.json["backend"]["model"]) == ("local", None)


def test_a_model_with_no_backend_is_for_any_language_model(flyorch, fake, project):
    write_task(project, test=SHELL_TEST, conditions=["always-fix"], model="third")
    none = flyorch("run", "--max-calls", 0, "--json", cwd=project)
    assert "No agent is named" in none.stderr and none.json["backend"]["model"] is None
    codex = flyorch("run", "--backend", "codex", *SERVER, "--max-calls", 0, "--json", cwd=project)
    assert codex.json["backend"]["model"] == "third"


def test_a_new_run_keeps_the_flags_of_the_last_until_the_task_file_changes(flyorch, fake, project):
    def agent(*flags):
        done = flyorch("run", "--max-calls", 0, *flags, "--json", cwd=project)
        return done.json["run_dir"], done.json["backend"]["name"], done.json["backend"]["model"]

    def name(backend, model):
        write_task(project, test=SHELL_TEST, conditions=["always-fix"], backend=backend, model=model)

    place, *_ = agent(*SERVER, "--model", "other")
    (project / "notes.txt").write_text("The project has moved on.")
    assert agent() == (f"{place}.2", "codex", "other")
    name("codex", "third")
    assert agent("--run-dir", place, "--fresh") == (place, "codex", "third")

    name("opencode", "fourth")
    kept = flyorch("run", "--run-dir", place, "--json", cwd=project)
    assert "keeps the `backend`" in kept.stderr and kept.json["backend"]["model"] == "third"
    assert agent("--run-dir", place, "--fresh", *SERVER) == (place, "opencode", "fourth")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"base_url": "http://127.0.0.1:9"}, "only the flag --base-url"),
        ({"api_key_env": "HOME"}, "only the flag --api-key-env"),
        ({"agent_command": "true"}, "only the flag --agent-command"),
        ({"model": "--base-url=x"}, "is not a name"),
        ({"backend": "codx"}, "is not one of"),
    ],
)
def test_a_task_file_cannot_send_code_or_keys_elsewhere(flyorch, project, keys, words):
    write_task(project, **keys)
    assert words in flyorch("run", cwd=project).error
    assert not (project / "runs").exists()


def test_init_records_the_agent(flyorch, project):
    (project / "flyorch.toml").unlink()
    assert "--backend" in flyorch("init", "--model", "m", cwd=project).expect(2).stderr
    done = flyorch("init", "--no-compare", "--backend", "claude", "--model", "opus", cwd=project).expect(0)
    assert "start with `flyorch run`" in done.stdout
    written = tomllib.loads((project / "flyorch.toml").read_text())
    assert (written["backend"], written["model"], written["conditions"]) == ("claude", "opus", ["reflex"])


def test_with_no_agent_and_no_brain_a_run_says_what_it_uses(flyorch, fake, standin_dir, tmp_path):
    (cache := tmp_path / "cache").mkdir()
    (cache / "standin").symlink_to(standin_dir)  # spares generating it again
    flyorch.env["FLYORCH_CACHE_DIR"] = str(cache)
    done = flyorch.run("--stop-after-attempts", 1).expect(0)
    for words in (
        "no language model",
        "Installed here: opencode, codex",
        "synthetic stand-in",
        "`flyorch prepare`",
    ):
        assert words in done.stderr
    assert "may waste calls" not in done.stderr
    assert [done.json["attempts"][0]["name"], *done.json["pending"][:2]] == [
        "reflex-1",
        "always-fix-1",
        "random-1",
    ]
    assert flyorch.run("--stop-after-attempts", 1).expect(0).json["brain"]["synthetic"]


def test_a_run_keeps_its_stand_in_and_a_new_one_takes_the_prepared_brain(
    standin_dir, small_brain_dir, tmp_path, monkeypatch
):
    def neurons(**flags):
        run = Run(task="discount", conditions=["reflex"], repeats=3, run_dir=tmp_path / "run", **flags)
        return run.execute().brain["neurons"]

    monkeypatch.setenv("FLYORCH_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(prepare, "prepare_standin", lambda folder: folder.symlink_to(standin_dir))
    first = neurons(stop_after_attempts=1)
    (tmp_path / "brain").symlink_to(small_brain_dir)
    assert neurons(stop_after_attempts=1) == first
    (tmp_path / "standin").unlink()  # as clearing the cache would
    assert neurons() == first
    assert neurons(fresh=True, max_calls=0) < first


def test_help_is_grouped_and_leads_with_what_matters(flyorch):
    overview, flags = flyorch("--help").stdout, flyorch("run", "--help").stdout
    assert overview.index("Fix your own project") < overview.index("init") and "More:" not in overview
    first = [line.split()[0] for line in flags.splitlines() if line.startswith("  --")][:8]
    assert first[0] == "--goal"
    assert first[3:] == ["--task", "--backend", "--model", "--then-model", "--max-cost"]
