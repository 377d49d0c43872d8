"""Retake the README's screenshot of the local page: python -m tools.make_page_picture"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "rule-lab.png"
PATIENCE = 600_000  # milliseconds, a first compile included


def photograph(address: str) -> None:
    """The rule lab, once it has judged a doubled draw penalty."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=address, viewport={"width": 1280, "height": 800})
        page.goto("/lab")
        page.fill("#field-draw_penalty", "10")
        expect(page.locator("#command")).to_contain_text("draw_penalty=10", timeout=PATIENCE)
        expect(page.locator("#save-report")).to_be_enabled(timeout=PATIENCE)
        page.screenshot(path=PICTURE)


def main() -> None:
    line = [sys.executable, "-m", "simstats", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            photograph(*re.findall(r"http\S+", server.stderr.readline()))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
