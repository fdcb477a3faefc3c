"""Finds a Chromium for the browser tests. As a program, it prints the path or fails."""

import sys

from flyorch.server.filming import find_chromium

if __name__ == "__main__":
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        path = find_chromium(started)
    print(path)
    sys.exit(path is None)
