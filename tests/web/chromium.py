"""Finds a Chromium for the browser tests. As a program, it prints the path or fails."""

import os
import shutil
import sys

NAMES = (
    "chromium",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)


def find_chromium(playwright):
    candidates = (os.environ.get("CHROMIUM", ""), playwright.chromium.executable_path, *NAMES)
    return next(filter(None, map(shutil.which, candidates)), None)


if __name__ == "__main__":
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        path = find_chromium(started)
    print(path)
    sys.exit(path is None)
