"""Loaded into a server under test. While its lab has a file `hold`, long work waits after its first step."""

from flyorch.lab.tool import Call

report = Call.progress


def progress(call, done, note=""):
    report(call, done, note)
    while done and (call.lab.folder / "hold").exists() and not call.stop.wait(0.01):
        pass


Call.progress = progress
