"""An agent prints made-up secrets. The run is then published and streamed from another terminal."""

import io
import json
import string
import zipfile

import pytest

from flyorch.evidence.run_masking import RunMasker
from tests.server.stage import serving
from tests.support.fake import CODEX
from tests.support.made_up import made_up
from tests.support.projects import FLAG_NAMES, FLAG_TEST, FLAGS, flag_project, flags_on, git, write_files

PLACE = "Acme Corp (NDA)/secret merger"


def shapeless(seed):
    """No detector could tell this from a name."""
    return f"{made_up(seed, 6, string.ascii_lowercase)}-{made_up(seed * 2, 6, string.ascii_lowercase)}-7"


IN_PROJECT = ("env", "env unnamed", "env url", "env nested", "task", "task unnamed")
IN_HOME = ("pgpass", "netrc", "codex refresh", "opencode refresh", "claude access")
IN_FILES = {name: shapeless(name) for name in (*IN_PROJECT, *IN_HOME)}
IN_ENVIRONMENT = {name: shapeless(name) for name in ("DEPLOY_TOKEN", "GIT_PAT", "GATEWAY")}
SHAPED = {
    "psql postgres://shop:{}/x@db.test/shop": shapeless("slash"),
    "git clone https://ada:a@{}@git.test/shop": shapeless("at"),
    "curl -s -u ada:{} https://api.test/orders": shapeless("curl"),
    "db.test:5432:shop:ada:{}": shapeless("another pgpass"),
    "mysql -u ada -p{} shop": shapeless("mysql"),
    "> Authorization: Bearer {}": shapeless("bearer"),
    "if password == '{}':": shapeless("code"),
    "using {}": "ghp_" + made_up("github", 36),
    "as {}": "AKIA" + made_up("aws", 16, string.ascii_uppercase),
    "mail {}": made_up("mail", 32, "0123456789abcdef") + "-us4",
    "signed with {}": made_up("random", 40),
    "-----BEGIN OPENSSH PRIVATE KEY-----\n{}": made_up("ssh", 70),
}


def plant(folder):
    """Gives the task file and the run's environment."""
    secret = IN_FILES
    logins = {
        ".pgpass": f"db.test:5432:shop:ada:{secret['pgpass']}\n",
        ".netrc": f"machine git.test login ada password {secret['netrc']}\n",
        ".codex/auth.json": json.dumps({"tokens": {"refresh_token": secret["codex refresh"]}}),
        ".local/share/opencode/auth.json": json.dumps({"openai": {"refresh": secret["opencode refresh"]}}),
        ".claude/.credentials.json": json.dumps({"claudeAiOauth": {"accessToken": secret["claude access"]}}),
    }
    files = {
        ".gitignore": ".env*\n",
        ".env": f"DEBUG=true\nSTRIPE_SECRET={secret['env']}\nWAREHOUSE={secret['env unnamed']}\n"
        f"DATABASE_URL=postgres://shop:{secret['env url']}@db.test/shop\n",
        "web/.env.local": f"SESSION_KEY='{secret['env nested']}'\n",
        "HISTORY.rst": f"We used {secret['env']} at first.\n",
    }
    env = {"DB_PASSWORD": secret["task"], "LICENCE": secret["task unnamed"]}
    skipped = "<testcase name='test_db'><skipped message='no $DB_PASSWORD'/></testcase>"
    test = FLAG_TEST.replace("is off", "is off for $DEPLOY_TOKEN").replace("cat;", f'cat; echo "{skipped}";')
    task = flag_project(folder / "clients" / PLACE, files, env=env, test=test)
    return task, {"HOME": str(write_files(folder / "home", logins)), **IN_ENVIRONMENT}


def printing(text):
    """A turn in which a command prints this, and the agent repeats it."""
    command = {"id": "1", "type": "command_execution", "command": "show", "aggregated_output": text}
    events = [
        {"type": "thread.started", "thread_id": "conversation"},
        {"type": "item.completed", "item": {**command, "exit_code": 0, "status": "completed"}},
        {"type": "item.completed", "item": {"id": "2", "type": "agent_message", "text": text}},
        {"type": "turn.completed", "usage": {"input_tokens": 100, "output_tokens": 20}},
    ]
    return {"lines": list(map(json.dumps, events)), "write": {FLAGS: flags_on(*FLAG_NAMES)}}


def unpacked(files):
    for name, content in files.items():
        if name.endswith((".flyrec", ".zip")):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from unpacked({member: archive.read(member) for member in archive.namelist()})
        else:
            yield content


def packed(flyorch, **env):
    archive = flyorch.folder / flyorch.on_run("pack", "--with-source", **env).expect(0).json["archive"]
    return b"\n".join(unpacked({archive.name: archive.read_bytes()})).decode(errors="replace")


def streamed(flyorch, **env):
    """What the overlay and a clip ask for."""
    with serving(flyorch.folder, "--run-dir", flyorch.run_dir, **env) as server:
        moments, _, status = server.backlog()
        lines = server.get(f"/api/runs/~attached/{moments[-1]['turn']['send']['lines']}?masked=1")
    return json.dumps([moments, status, lines.json()])


def holding(text, words):
    return [word for word in words if word in text]


def test_no_secret_that_an_agent_prints_reaches_an_export_or_the_overlay(flyorch, fake):
    task, env = plant(flyorch.folder)
    known = [*IN_FILES.values(), *IN_ENVIRONMENT.values()]
    shaped = [line.format(secret) for line, secret in SHAPED.items()]
    places = [f"in {task.parent} now", f"see ../{PLACE}", "/srv/Zenith Ltd (NDA)/hostile takeover"]
    fake.script(always=printing("\n".join(["DEBUG=true BEGUN", *known, *places, *shaped, "ENDED"])))
    flyorch.run(*CODEX, "--task", task, "--api-key-env", "GATEWAY", **env).expect(0)

    kinds = ("output", "transcript.jsonl", "results.json", "prompt.txt")
    captured = "".join(
        path.read_text() for kind in kinds for path in flyorch.run_dir.glob(f"private/*.{kind}")
    )
    assert holding(captured, known) == []
    assert holding(captured, SHAPED.values()) == list(SHAPED.values())

    elsewhere = {"HOME": str(flyorch.folder / "another home")}  # with none of the run's variables or logins
    export, overlay = packed(flyorch, **elsewhere), streamed(flyorch, **elsewhere)
    for text in (export, overlay):
        assert "DEBUG=true BEGUN" in text and "ENDED" in text
        assert (
            holding(text, [*known, *SHAPED.values(), "Acme", "(NDA)", "merger", "Zenith", "takeover"]) == []
        )
    assert "is off for [secret]" in export and "no [secret]" in export and "We used [secret]" in export


@pytest.mark.parametrize("name", [".env", "deploy/id_ed25519"])
def test_a_diff_of_a_file_made_for_secrets_is_withheld(flyorch, fake, name):
    task = flag_project(flyorch.folder / "project", {name: "A=swordfish\n"}, editable=[FLAGS, name])
    git(task.parent, "init"), git(task.parent, "add", name)  # or it would be in no snapshot
    fake.script(always={"write": {FLAGS: flags_on(*FLAG_NAMES), name: "A=swordfish\nB=1\n"}})
    flyorch.run(*CODEX, "--task", task).expect(0)
    assert b"swordfish" in b"".join(path.read_bytes() for path in flyorch.run_dir.glob("private/*.patch"))
    assert "swordfish" not in packed(flyorch)


def test_a_secret_in_a_patch_is_found_by_its_fingerprint_from_another_terminal(flyorch, fake):
    secret = IN_ENVIRONMENT["GATEWAY"]
    fake.script(always={"write": {FLAGS: f"{flags_on(*FLAG_NAMES)}\n# x{secret}x {secret[:-1]}\n"}})
    task = flag_project(flyorch.folder / "project")
    flyorch.run(*CODEX, "--task", task, "--api-key-env", "GATEWAY", GATEWAY=secret).expect(0)
    (kept,) = flyorch.run_dir.glob("private/*.fingerprints.json")
    assert secret[:3] not in kept.read_text()

    published = packed(flyorch)
    assert f"# x[secret]x {secret[:-1]}" in published
    assert holding(published, [secret, "fingerprints", '"marks"']) == []

    flyorch.reader.store.put_private("fingerprints.json", b'{"format": 2}')
    assert RunMasker(flyorch.reader, skips_damaged=True).current()(secret) == "[secret]"
    assert "Upgrade flyorch" in flyorch.on_run("pack", "--with-source").expect(1).stderr
