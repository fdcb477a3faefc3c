"""Runs the flyorch command line, and reads what it leaves."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from dataclasses import dataclass

import psutil

from flyorch.journal.chain import GENESIS, encode_line
from flyorch.journal.run import RunReader

# Ignores polite signals, leaves its session, and is orphaned at once.
DAEMON = (
    f'{shlex.quote(sys.executable)} -I -S -c "import os, _signal; '
    "_signal.signal(_signal.SIGTERM, _signal.SIG_IGN); os.setsid(); "
    "os.fork() or os.execlp('sleep', 'sleep', '300')\""
)


@dataclass
class Done:
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    def expect(self, code):
        assert self.code == code, self.stdout + self.stderr
        assert "Traceback" not in self.stderr, self.stderr
        return self

    @property
    def error(self):
        """The message of a refusal, which must be short."""
        message = self.expect(1).stderr.partition("Error: ")[2].strip()
        assert 0 < len(message.splitlines()) <= 2, self.stderr
        return message


class Flyorch:
    """Works in `folder`, on the run in `folder/run`."""

    def __init__(self, folder):
        self.folder = folder
        self.run_dir = folder / "run"
        self.env = dict(os.environ)
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self._started:
            process.kill()
            process.communicate()

    def start(self, *arguments, cwd=None, **env):
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "flyorch", *map(str, arguments)],
            cwd=cwd or self.folder,
            env=self.env | env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self._started.append(process)
        return process

    def finish(self, process):
        stdout, stderr = process.communicate()
        self._started.remove(process)
        return Done(process.returncode, stdout, stderr)

    def __call__(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def on_run(self, command, *arguments, **env):
        return self(command, "--run-dir", self.run_dir, "--json", *arguments, **env)

    def run(self, *arguments, **env):
        return self.on_run("run", *arguments, **env)

    def start_run(self, *arguments, **env):
        return self.start("run", "--run-dir", self.run_dir, "--json", *arguments, **env)

    @property
    def reader(self):
        return RunReader(self.run_dir).catch_up()

    def records(self, kind=None):
        return [record for record in RunReader(self.run_dir).records() if kind in (None, record.type)]


def as_printed(command):
    """Return the arguments that a shell would give flyorch for this line."""
    script = f"flyorch() {{ printf '%s\\0' \"$@\"; }}; {command}"
    return subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout.split(
        "\0"
    )[:-1]


def wait_until(condition, seconds=120):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.01)
    return result


def stop_now(process, number=signal.SIGINT):
    """Signal the process's group as a terminal does. It takes two presses of Ctrl-C to end a call."""
    os.killpg(process.pid, number)
    if number == signal.SIGINT:
        time.sleep(0.5)  # or the two could arrive as one
        os.killpg(process.pid, number)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def processes_inside(folder):
    """The live processes that work in a folder, whatever their parent or session."""
    found = psutil.process_iter(["cwd", "cmdline"])
    return [process.info for process in found if (process.info["cwd"] or "").startswith(f"{folder}/")]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rewrite_journal(run_dir, records):
    previous, lines = GENESIS, []
    for seq, record in enumerate(records):
        lines.append(encode_line(record.model_copy(update={"seq": seq, "previous": previous})))
        previous = json.loads(lines[-1])["hash"]
    (run_dir / "journal.jsonl").write_bytes(b"".join(lines))
