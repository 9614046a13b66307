"""Build the web edition, and measure its size and its sliders in Chromium."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.request import url2pathname

import numpy as np
from playwright.sync_api import Browser, ViewportSize, sync_playwright

from sampling_lab.resources import COURSE_DIRECTORY
from sampling_lab.site import write_site
from tests.lab import find_chromium

VIEWPORTS = {
    "laptop": ViewportSize(width=1280, height=800),
    "phone": ViewportSize(width=390, height=844),
}
# For each explorer's first slider: visit up to 8 stops to load their files, and then time each step
# from the input event to the end of the paint, which a task posted from a frame callback follows.
TIME_SLIDERS = """async () => {
  document.querySelectorAll(".question p + button").forEach((button) => button.click());
  const durations = [];
  for (const root of document.querySelectorAll(".explorer:has([type=range])")) {
    const slider = root.querySelector("[type=range]");
    root.scrollIntoView();
    for (const isTimed of [false, true]) {
      for (let position = 0; position <= Math.min(slider.max, 7); position++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        slider.value = position;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await scheduler.postTask(() => {}, { priority: "user-blocking" });
        while (root.ariaBusy === "true") await new Promise(requestAnimationFrame);
        if (isTimed) durations.push(performance.now() - start);
      }
    }
  }
  return durations;
}"""


def _measure_page(browser: Browser, path: Path, viewport: ViewportSize) -> tuple[int, list[float]]:
    """Return the bytes that load before any input, and the milliseconds of each slider step."""
    with browser.new_page(viewport=viewport) as page:
        urls: list[str] = []
        page.on("request", lambda request: urls.append(request.url))
        page.goto(path.as_uri())
        files = [url2pathname(url, require_scheme=True) for url in urls if url.startswith("file:")]
        return sum(Path(file).stat().st_size for file in files), page.evaluate(TIME_SLIDERS)


def _print_page_measurements(site: Path) -> None:
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    print(f"| Whole site | {size / 1e6:.1f} MB | 60 MB |")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for name, viewport in VIEWPORTS.items():
            results = [_measure_page(browser, path, viewport) for path in site.glob("*.html")]
            durations = [duration for _, page_durations in results for duration in page_durations]
            median, high = np.percentile(durations, [50, 95])
            print(f"| Slider step, {name}: median, 95% | {median:.1f}, {high:.1f} ms | 16.7 ms |")
    print(f"| Largest page, before any input | {max(results)[0] / 1e3:.0f} kB | 500 kB |")


def print_report() -> None:
    with TemporaryDirectory() as directory:
        start = perf_counter()
        _, errors = write_site(COURSE_DIRECTORY, Path(directory), record=True)
        if errors:
            raise RuntimeError(f"The site did not build: {errors}")
        print("| Measure | Result | Target |\n|---|---|---|")
        print(f"| Build | {perf_counter() - start:.0f} s | 180 s |")
        _print_page_measurements(Path(directory))
