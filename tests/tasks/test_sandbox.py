"""What the tests and the agent are given with no options, and how `init` and `doctor` open just enough."""

import os
import socket
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from flyorch.errors import FlyorchError
from flyorch.process.supervisor import Command, capture
from flyorch.tasks.taskfile import read_task_file
from tests.support.projects import edits, git, write_files, write_task
from tests.support.running import contents

PROBE = """import os, socket, sys
def can(act):
    try:
        act()
    except OSError:
        return False
    return True
home, project, port = sys.argv[1:]
open("inside", "w").close()
can(lambda: open(project + "/planted", "w").close())
can(lambda: open(home + "/planted", "w").close())
print(os.path.exists(home + "/secret"), can(lambda: socket.create_connection(("127.0.0.1", port)).close()))
"""
QUERY = """import os, socket
address = os.environ["SHOP_DATABASE"]
client = socket.socket(socket.AF_INET if address.isdigit() else socket.AF_UNIX)
client.connect(("localhost", int(address)) if address.isdigit() else address)
assert client.recv(5) == b"ready" and os.environ["SHOP_API_TOKEN"]
"""
TOKEN = "tok-8f3Kq92LmZx7"


def shell_task(root, test, files=(), **keys):
    files = {"code.sh": "", ".gitignore": "ignored/\n", **dict(files)}
    return write_task(write_files(root, files), editable="code.sh", test=test, **{"env": {}, **keys})


def output_of(project):
    run = project.suite.run({})
    assert run.ended.succeeded, run.output
    return run.output


def agents_output(project, folder, line):
    workspace = project.create_workspace(folder / "workspace", {})
    command = Command(["sh", "-c", line], workspace.root, {"PATH": os.environ["PATH"]}, 60)
    return capture(workspace.sandbox.around(command))[1]


@contextmanager
def database(address=("127.0.0.1", 0)):
    def answer():
        with suppress(OSError):
            while True:
                with server.accept()[0] as client:
                    client.sendall(b"ready")

    family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
    with socket.create_server(address, family=family) as server:
        threading.Thread(target=answer, daemon=True).start()
        yield server.getsockname() if isinstance(address, str) else server.getsockname()[1]


@pytest.mark.parametrize(
    ("keys", "seen", "is_written"),
    [
        ({}, "False False", False),
        ({"network": True}, "False True", False),
        ({"sandbox": False}, "True True", True),
    ],
)
def test_the_sandbox_confines_setup_and_the_tests(
    root, open_project, tmp_path, monkeypatch, keys, seen, is_written
):
    home = write_files(tmp_path / "home", {"secret": ""})
    monkeypatch.setenv("HOME", str(home))
    with database() as port:
        probe = f"{sys.executable} probe.py {home} {root} {port}"
        task = shell_task(root, f"cat log; {probe}", {"probe.py": PROBE}, setup=f"{probe} > log", **keys)
        assert output_of(open_project(task)).splitlines() == [seen, seen]
    assert [(folder / "planted").exists() for folder in (home, root)] == [is_written] * 2


def test_a_check_is_confined_as_the_tests_are_and_shows_no_secret(root, open_project, monkeypatch):
    monkeypatch.setenv("SHOP_API_TOKEN", TOKEN)
    suite = open_project(shell_task(root, "true", secrets="SHOP_API_TOKEN")).suite
    line = f'cat code.sh; echo "$PWD/a $SHOP_API_TOKEN"; test -e {root}/code.sh'
    ended, output = suite.run_check(line, edits({"code.sh": "edited "}))
    assert (ended.exit_code, output[:9], TOKEN in output) == (1, "edited a ", False)


def test_the_original_is_hidden_even_inside_a_folder_that_is_shown(open_project, tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent) as name:  # in neither the home nor /tmp
        place = write_files(Path(name), {"bin/tool": "", "other/notes": "private"})
        monkeypatch.setattr("flyorch.process.sandbox.SYSTEM", ("/bin", "/lib", "/lib64", "/usr", name))
        look = f"cd {place}; cat other/notes; find . -type f | grep -c shop; true"
        project = open_project(shell_task(place / "shop", "sh look.sh", {"look.sh": look, "ignored/key": ""}))
        assert output_of(project) == agents_output(project, tmp_path, look) == "private0\n"


def test_services_are_open_to_both_and_the_network_only_to_the_tests(root, open_project, tmp_path):
    with database() as named, database() as other:
        probe = f"for port in {named} {other}; do {sys.executable} probe.py / / $port; done"
        files = {"probe.py": PROBE}
        narrow = open_project(shell_task(root, probe, files, services=[f"localhost:{named}"]))
        assert output_of(narrow) == agents_output(narrow, tmp_path, probe) == "False True\nFalse False\n"
        wide = open_project(shell_task(root, probe, files, network=True))
        assert (output_of(wide), agents_output(wide, tmp_path, probe)) == (
            "False True\n" * 2,
            "False False\n" * 2,
        )
        shared = open_project(shell_task(root, probe, files, agent_network=True))
        assert agents_output(shared, tmp_path, probe) == "False True\n" * 2


@pytest.mark.parametrize("is_repository", [True, False])
def test_secret_files_reach_the_scoring_copy_only(root, open_project, tmp_path, is_repository):
    secret = {
        "ignored/.env": "A=1\n",
        "ignored/database.yml": f"password: {TOKEN}\n",
        "ignored/local_settings.py": f"SECRET_KEY = '{TOKEN}'\n",
        ".env.local": "B=2\n",  # which Git does not ignore
    }
    harmless = {
        "ignored/_version.py": "version = '1.2'\n",
        "ignored/shared.env": "C=3\n",
        ".env.example": "A=\n",
    }
    look = f"for file in {' '.join(secret | harmless)}; do test -s $file && echo $file; done\n"
    look += "git grep --cached -l -e B=2 -e A=1"
    task = shell_task(
        root, "sh look.sh; true", {"look.sh": look}, link=["ignored"], agent_files="ignored/shared.env"
    )
    if is_repository:
        git(root, "init"), git(root, "add", "code.sh"), git(root, "commit", "-m", "first")
    write_files(root, secret | harmless)
    project = open_project(task)
    assert output_of(project).replace("look.sh", "").split() == [*secret, *harmless]
    assert agents_output(project, tmp_path, look).replace("look.sh", "").split() == [*harmless]
    assert ".env.local" not in project.suite.snapshot.paths


def test_the_tests_get_a_short_list_of_variables_and_those_that_the_task_names(
    root, open_project, tmp_path, monkeypatch
):
    for name in ("OTHER_TOKEN", "SHOP_API_TOKEN", "SHOP_MODE"):
        monkeypatch.setenv(name, name[:3])
    handed_on = {name: f"${name}" for name in ("SHOP_MODE", "SHOP_UNSET")}
    project = open_project(
        shell_task(root, "env | grep -e SHOP_ -e OTHER_ | sort", env=handed_on, secrets="SHOP_API_TOKEN")
    )
    assert output_of(project).split() == ["SHOP_API_TOKEN=SHO", "SHOP_MODE=SHO"]
    assert "SHOP_API_TOKEN" not in project.create_workspace(tmp_path / "workspace", {}).environment


@pytest.mark.parametrize("sandbox", [True, False])
def test_cargo_builds_in_the_copy_whatever_the_user_has_set(
    root, open_project, tmp_path, monkeypatch, sandbox
):
    users = write_files(tmp_path / "builds", {"built": "by the user"})
    monkeypatch.setenv("CARGO_TARGET_DIR", str(users))
    build = 'mkdir -p "$CARGO_TARGET_DIR" && echo broken > "$CARGO_TARGET_DIR/built" && cat target/built'
    project = open_project(shell_task(root, build, {"Cargo.toml": ""}, sandbox=sandbox))
    assert (output_of(project), contents(users)) == ("broken\n", {"built": b"by the user"})
    workspace = project.create_workspace(tmp_path / "workspace", {})
    assert workspace.environment["CARGO_TARGET_DIR"] == str(workspace.root / "target")


@pytest.mark.parametrize("kind", ["port", "socket"])
def test_init_opens_just_the_database_and_doctor_names_what_is_missing(flyorch, root, kind):
    write_files(root, {"a.sh": "", "query.txt": QUERY, "Makefile": "test:\n\tpython query.txt\n"})
    with (
        tempfile.TemporaryDirectory() as folder,
        database(f"{folder}/.s.PGSQL.5432") if kind == "socket" else database() as address,
        database(),
    ):
        flyorch.env |= {"SHOP_DATABASE": str(address), "SHOP_API_TOKEN": TOKEN}
        assert flyorch("init", root, "--json").expect(0).json["warnings"] == []
        task = read_task_file(root)
        assert (task.sandbox, task.network, task.secrets) == (True, False, ["SHOP_API_TOKEN"])
        # A socket that a variable names is shown for that reason.
        assert (task.env, task.services) == (
            {"SHOP_DATABASE": "$SHOP_DATABASE"},
            [address] * (kind == "port"),
        )
        assert TOKEN not in (root / "flyorch.toml").read_text()

        write_task(root, editable="a.sh", test="make test", env={})
        check = flyorch("doctor", "--json", cwd=root).json["checks"][-1]
    assert check["status"] == "failed"
    for said in ('SHOP_DATABASE = "$SHOP_DATABASE"', '"SHOP_API_TOKEN" to `secrets`'):
        assert said in check["message"]
    assert (f"local service at {address}" in check["message"]) == (kind == "port")


def test_init_opens_the_network_to_tests_that_need_more_than_a_local_port(flyorch, root):
    with database(("127.0.0.2", 0)) as port:  # which stands for another machine
        test = f"python -c \"import socket; socket.create_connection(('127.0.0.2', {port}))\""
        flyorch("init", write_files(root, {"a.sh": "", "Makefile": f"test:\n\t{test}\n"})).expect(0)
    task = read_task_file(root)
    assert (task.sandbox, task.network, task.agent_network, task.services) == (True, True, False, [])


def test_init_keeps_the_sandbox_on_where_it_changes_a_result(flyorch, root, tmp_path):
    write_files(root, {"a.sh": "", "Makefile": "test:\n\tcat $$HOME/settings\n"})
    home = str(write_files(tmp_path / "home", {"settings": ""}))
    assert "name its path" in flyorch("init", root, "--json", HOME=home).expect(0).json["warnings"][0]
    assert read_task_file(root).sandbox


def test_a_run_is_warned_of_failures_that_speak_of_what_is_kept_out(root, open_project, monkeypatch):
    monkeypatch.setenv("SHOP_DATABASE", "5432")
    project = open_project(shell_task(root, "echo 'Error: connection refused, and no SHOP_DATABASE'; false"))
    project.baseline()
    assert [said in " ".join(project.cautions()) for said in ("of SHOP_DATABASE", "`services`")] == [
        True,
        True,
    ]


def test_without_a_sandbox_a_run_asks_for_the_word_and_init_does_not_give_it(flyorch, root, tmp_path):
    (write_files(tmp_path / "bin", {"bwrap": "#!/bin/sh\necho no namespaces; exit 1"}) / "bwrap").chmod(0o755)
    flyorch.env["PATH"] = f"{tmp_path}/bin{os.pathsep}{os.environ['PATH']}"
    write_files(root, {"a.sh": "exit 1", "Makefile": "test:\n\tsh a.sh\n"})
    assert "--no-sandbox" in flyorch("init", root, "--json").expect(0).json["warnings"][0]
    assert read_task_file(root).sandbox

    fix = ("--conditions", "always-fix", "--backend", "command", "--agent-command", "echo true > a.sh")
    for task in (root, "discount"):
        said = flyorch.run(*fix, "--task", task).error
        assert all(
            words in said for words in ("no namespaces", "apparmor_restrict_unprivileged", "--no-sandbox")
        )
    assert (
        "The sandbox is off (--no-sandbox)"
        in flyorch.run(*fix, "--task", root, "--no-sandbox").expect(0).stderr
    )
    flyorch("run", "--conditions", "always-fix", "--repeats", 1).expect(0)  # flyorch's own agent and task


def test_a_link_that_the_agent_leaves_in_its_home_cannot_turn_our_writes_on_a_users_file(
    flyorch, root, tmp_path
):
    notes = write_files(tmp_path, {"notes": "mine"}) / "notes"
    task = shell_task(root, "sh code.sh; false")
    link = f"ln -sf {notes} {{prompt_file}}"
    flags = ("--conditions", "always-fix", "--backend", "command", "--agent-command", link, "--max-calls", 2)
    assert flyorch.run(*flags, "--task", task).expect(4).json["calls_used"] == 2
    assert notes.read_text() == "mine"


def test_pointers_that_the_agent_plants_in_a_linked_environment_show_it_nothing(root, open_project, tmp_path):
    notes = write_files(tmp_path / "mine", {"notes": "private"}) / "notes"
    files = {"ignored/pyvenv.cfg": "", "ignored/bin/tool": "", "ignored/lib/python3/site-packages/a.pth": ""}
    workspace = open_project(shell_task(root, "true", files, link="ignored")).create_workspace(
        tmp_path / "copy", {}
    )
    plant = f"ln -s {notes} ignored/bin/notes; echo {notes.parent} > ignored/lib/python3/site-packages/a.pth"
    for line in (plant, f"! cat {notes}"):
        command = Command(["/bin/sh", "-c", line], workspace.root, workspace.environment, 60)
        assert capture(workspace.sandbox.around(command))[0].succeeded


@pytest.mark.parametrize("value", [80, "db.example.com:5432", "run/db.sock", 70_000])
def test_a_service_that_cannot_be_opened_is_refused(root, value):
    with pytest.raises(FlyorchError, match="neither a local port"):
        read_task_file(shell_task(root, "true", services=[value]))
