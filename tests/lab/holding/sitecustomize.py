"""Loaded into a server under test. While its lab has a file `hold`, long work waits at its fourth step."""

from flyorch.lab.tool import Call

report = Call.progress


def progress(call, done, total=0):
    report(call, done, total)
    while done >= 4 and (call.lab.folder / "hold").exists() and not call.stop.wait(0.01):
        pass


Call.progress = progress
