"""Hundreds of short runs would spend most of their time importing, so they fork from a process that has."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

from tests.support.running import Done, Flyorch

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["tests.support.preloaded"])


def forked_main(arguments, cwd, env, output):
    from flyorch.cli.app import main

    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        os.dup2(os.open(Path(output, name), os.O_WRONLY), descriptor)
    sys.argv = ["flyorch", *arguments]
    main()


class ForkedFlyorch(Flyorch):
    def __exit__(self, *error):
        for process in list(self._started):
            process.kill()
            self.finish(process)

    def start(self, *arguments, cwd=None, **env):
        output = tempfile.TemporaryDirectory()
        for name in ("stdout", "stderr"):
            Path(output.name, name).touch()
        order = (list(map(str, arguments)), cwd or self.folder, self.env | env, output.name)
        process = FORKS.Process(target=forked_main, args=order)
        process.start()
        process.output = output
        self._started.append(process)
        return process

    def finish(self, process):
        process.join()
        self._started.remove(process)
        with process.output as output:
            done = Done(process.exitcode, *(Path(output, name).read_text() for name in ("stdout", "stderr")))
        process.close()
        return done


class QuickFlyorch(Flyorch):
    """Forks for a command that runs to its end, unless the test sets how Python or Numba start."""

    def __call__(self, *arguments, cwd=None, **env):
        changed = dict((self.env | env).items() - os.environ.items())
        if any(name.startswith(("PYTHON", "NUMBA")) for name in changed):
            return super().__call__(*arguments, cwd=cwd, **env)
        with ForkedFlyorch(self.folder) as forked:
            forked.env = self.env
            return forked(*arguments, cwd=cwd, **env)
