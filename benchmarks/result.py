"""Times the result page on a patch of 10,000 lines: `python -m benchmarks.result`.

The patch is the start of Python's own library, added by a scripted agent, in one file and in a hundred.
"""

import os
import statistics
import sysconfig
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.server.stage import flyorch, serving
from tests.support.plans import CASES, case, word_project
from tests.web.chromium import find_chromium

LINES, OPENINGS = 10_000, 5
# These are the times since the navigation began: of the first frame with lines in it, and of the last line.
WATCH = """() => new Promise((resolve) => {
  let [first, last, longest] = [0, performance.now(), 0];
  const look = () => {
    const now = performance.now();
    [longest, last] = [Math.max(longest, first && now - last), now];
    first ||= document.querySelector(".lines td") ? now : 0;
    if (!first || document.querySelector(".lines > div:empty")) return requestAnimationFrame(look);
    const loaded = performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0);
    const shown = document.querySelectorAll("td.d2h-ins .d2h-code-line").length;
    resolve([first, now, longest, loaded / 1e6, shown]);
  };
  requestAnimationFrame(look);
})"""


def make_run(folder: Path, files: int) -> Path:
    library = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
    lines = [line for path in library[:20] for line in path.read_text().splitlines(keepends=True)][:LINES]
    (added := folder / "added").mkdir(parents=True)
    for number in range(files):
        (added / f"part{number}.py").write_text("".join(lines[number * LINES // files :][: LINES // files]))
    root = word_project(folder / "project", {CASES: case("base") + case("import")})
    agent = ("--backend", "command", "--agent-command", f"cp {added}/* src", "--no-sandbox")
    done = flyorch("run", "--run-dir", "run", "--max-calls", 1, *agent, cwd=root)
    assert done.returncode == 0, done.stderr
    return root


def main() -> None:
    print("| Files | First lines shown | All drawn | Longest frame | Loaded |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
        for files in (1, 100):
            timings = []
            with serving(make_run(Path(name, str(files)), files), "--run-dir", "run") as server:
                server.get("/api/server")
                for _ in range(OPENINGS):
                    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
                        (page := context.new_page()).goto(server.printed("/result"), wait_until="commit")
                        timings.append(page.evaluate(WATCH))
            first, whole, longest, megabytes, shown = map(statistics.median, zip(*timings, strict=True))
            assert shown == LINES, shown
            print(f"| {files} | {first:.0f} ms | {whole:.0f} ms | {longest:.0f} ms | {megabytes:.2f} MB |")
    print(f"\nEach is the median of {OPENINGS} openings. The machine's load was {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
