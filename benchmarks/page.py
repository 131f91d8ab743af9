"""`keyness open`, as its user waits for it."""

import compileall
import os
import subprocess
import time
from statistics import median
from urllib.parse import urlencode

from timing import KEYNESS, chromium

import spacy_keyness as sk

# Timed in the page, from the change of address, which is all that a click does, until
# the answer has been painted.
VISIT = """async ([address, selector]) => {
  const [old, start] = [document.querySelector(selector), performance.now()];
  location.hash = address;
  const frame = () => new Promise(requestAnimationFrame);
  while ([null, old].includes(document.querySelector(selector))) {
    if (performance.now() - start > 60e3) throw new Error(document.body.innerText);
    await frame();
  }
  await new Promise((resolve) => setTimeout(resolve)); // This frame is painted first.
  return (performance.now() - start) / 1e3;
}"""
CHART = ".explorer .plot svg .mark-symbol"
KEYWORDS, LINES, DOCUMENT = ".explorer tbody tr", ".screen-kwic .line", ".screen-show mark"


def page(bench):
    """The live page on 20M tokens, in a browser that is running already: median (worst)."""
    compileall.compile_dir(sk.__path__[0], quiet=1)  # as pip does
    path = bench.indexed("20M")
    documents = sk.kwic(path, "tax", sample=5).table["doc"]
    environment = os.environ | {"KEYNESS_DATA_DIR": str(bench.scratch("data"))}
    command = [*KEYNESS, "open", path, "--no-browser"]

    def row(name, times, bar):
        cell = f"{median(times):.2f} s ({max(times):.2f})"
        bench.row(name, cell, goal=f"{bar} s", met=median(times) <= bar)

    with chromium() as browser:
        tab, start = browser.new_page(), time.perf_counter()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=environment, text=True, **pipes) as server:
            try:
                tab.goto(server.stdout.readline(), wait_until="commit")
                # `wait_for_selector` looks only every half second.
                tab.wait_for_function("() => document.body?.dataset.state === 'usable'")
                row("From the command to a usable page", [time.perf_counter() - start], 2)
                tab.wait_for_selector(KEYWORDS, timeout=120_000)
                bench.row("and to its first keywords", f"{time.perf_counter() - start:.2f} s")
                corpus = tab.evaluate("location.hash").split("/")[1]

                def visit(screen, selector, **choices):
                    address = f"#/{corpus}/{screen}?{urlencode(choices)}"
                    tab.wait_for_selector("body:not([data-busy])")
                    return tab.evaluate(VISIT, [address, selector])

                def compare(selector, year):
                    tab.wait_for_selector(CHART)
                    return visit("keywords", selector, where=f"year>{year}")

                row("New keywords", [compare(KEYWORDS, year) for year in (1900, 1930, 1960)], 2)
                bench.row("and their chart", f"{compare(CHART, 1980):.2f} s")
                for term in ("inspectors", "tax", "the"):
                    pages = (1, 2, 3) if term == "inspectors" else (1, 2, 3, 20, 100)
                    times = [visit("kwic", LINES, term=term, sort="right", page=n) for n in pages]
                    row(f"A page of sorted lines of “{term}”", times, 0.3)
                times = [visit("show", DOCUMENT, doc=doc, term="tax") for doc in documents]
                row("A document", times, 0.3)
            finally:
                server.terminate()
