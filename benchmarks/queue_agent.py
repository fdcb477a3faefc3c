"""A scripted agent for the goal "Add goal_N", which first sleeps as a model would."""

import re
import sys
import time
from pathlib import Path

seconds, source, tests, notes = float(sys.argv[1]), *map(Path, sys.argv[2:])
prompt = sys.stdin.read()
number = int(re.search(r"Goal: Add goal_(\d+)", prompt)[1])
name = f"goal_{number}"
time.sleep(seconds)
if not prompt.startswith("Analyze") and f"{name}()" not in tests.read_text():
    with tests.open("a") as file:
        file.write(f"\n\ndef test_{name}():\n    assert {source.stem}.{name}() == {number}\n")
if prompt.startswith("Fix"):
    code = source.read_text()
    places = [found.start() for found in re.finditer(r"(?m)^def (?!goal_)", code)]
    place = places[number % len(places)]
    source.write_text(f"{code[:place]}def {name}():\n    return {number}\n\n\n{code[place:]}")
    notes.write_text(notes.read_text().replace("\n\n", f"\n\n- Added {name}.\n", 1))
print(f"Worked on {name}.")
