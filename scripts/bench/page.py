"""A workbook of 50,000 different names through the page, against the million-name model. Needs chromium."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from playwright.sync_api import Page, sync_playwright

import alphaembed
from alphaembed.tables import write_table
from scripts.measuring import parser, serving, timed

ROWS = 50_000
# From the key to the frame that shows its effect.
PRESS = """key => new Promise(resolve => {
    const start = performance.now();
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    requestAnimationFrame(() => resolve(performance.now() - start));
})"""


def review(page: Page, workbook: Path) -> None:
    def choose() -> None:
        page.set_input_files("#table-file input", workbook)
        page.wait_for_selector("#match")

    def match() -> None:
        page.click("#match")
        page.wait_for_selector("#rows")

    def reload() -> None:
        page.reload()
        page.wait_for_selector("#rows")

    def download() -> None:
        with page.expect_download():
            page.click("#download")

    for step in (choose, match, reload, download):
        print(f"{step.__name__}: {timed(step)[1]:.1f} s")
    print(page.inner_text("#left"))
    for key in ("ArrowDown", "n"):
        print(f"Key {key}: median {np.median([page.evaluate(PRESS, key) for _ in range(50)]):.0f} ms")


def main() -> None:
    data = parser(__doc__).parse_args().data
    listed = data.names("companies")
    # Half are listed, and half come from another list, so that many rows are left to review.
    names = listed[: ROWS // 2] + data.names("firms")[: ROWS // 2]
    with tempfile.TemporaryDirectory() as scratch:
        model, workbook = Path(scratch, "model"), Path(scratch, "suppliers.xlsx")
        alphaembed.build(listed).save(model)
        write_table(workbook, [pl.DataFrame({"id": [f"{row:06}" for row in range(ROWS)], "name": names})])
        with serving(model) as (client, _), sync_playwright() as driver:
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(locale="en-GB")
            page.set_default_timeout(600_000)
            page.goto(str(client.base_url))
            review(page, workbook)


if __name__ == "__main__":
    main()
