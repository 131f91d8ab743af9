"""What the benchmarks share: their folders, their clocks and their verdicts."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import texts

HERE = Path(__file__).parent
KEYNESS = [sys.executable, "-m", "spacy_keyness"]
# A child starts with its parent's peak memory on record, so its parent must be small.
_LAUNCHER = """
import contextlib, psutil, resource, subprocess, sys, threading, time
together = [0]
def watch():
    while not time.sleep(0.2):
        with contextlib.suppress(psutil.Error):
            together.append(sum(it.memory_info().rss for it in psutil.Process().children(True)))
threading.Thread(target=watch, daemon=True).start()
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
peak *= 1 if sys.platform == "darwin" else 1024
print("\\0", time.perf_counter() - start, max(peak, *together))
"""


class Process(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def process(*command, repeat=1, **where):
    """A whole process: the quickest of some runs, with the peak memory of it and its workers."""
    runs = []
    for _ in range(repeat):
        launched = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launched, stdout=subprocess.PIPE, text=True, check=True, **where)
        output, _, figures = done.stdout.rpartition("\0")
        took, peak = map(float, figures.split())
        runs.append(Process(took, peak / 1e6, output))
    return min(runs)


def keyness(*arguments, repeat=1):
    return process(*KEYNESS, *arguments, "--quiet", repeat=repeat)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def first_and_best(work, repeat=5):
    """The first call pays for loading; the best of some more is the steady state."""
    return seconds(work), min(seconds(work) for _ in range(repeat))


@dataclass
class Bench:
    work: Path
    peers: Path
    """The Python that has conc and Scattertext."""
    rscript: str
    corpus: Path | None
    """Two folders of texts for the report, in place of the addresses since 1961."""
    missed: list[str] = field(default_factory=list)

    def texts(self, size):
        """With democratic/ and republican/ in it: "small", "2M" (real text), "20M" and so on."""
        if size == "2M":
            return texts.state_of_the_union(self.work / "sotu")
        if size == "small":
            return texts.two_short_files(self.work / "small")
        return texts.growing(self.work / f"growing-{size}", int(size.removesuffix("M")) * 10**6)

    def sides(self, size):
        return [self.texts(size) / party for party in ("democratic", "republican")]

    def indexed(self, size, *options):
        path = self.work / f"{size}{''.join(options)}.keyness"
        if not path.exists():
            keyness("index", self.texts(size), "-o", path, "--no-cache", *options)
        return path

    def recent_addresses(self):
        folder = self.scratch("recent")
        for file in self.texts("2M").glob("*/*.txt"):
            if file.name >= "1961":
                (folder / file.parent.name).mkdir(exist_ok=True)
                shutil.copy(file, folder / file.parent.name)
        return folder

    def scratch(self, name):
        shutil.rmtree(self.work / name, ignore_errors=True)
        (self.work / name).mkdir(parents=True)
        return self.work / name

    def row(self, name, *cells, goal=None, met=True):
        verdict = [] if goal is None else [f"{goal}: {'met' if met else 'MISSED'}"]
        print(f"| {' | '.join([name, *cells, *verdict])} |", flush=True)
        if not met:
            self.missed.append(name)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    path = os.environ.get("KEYNESS_BROWSER") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


def model_path():
    import en_core_web_sm

    return next(Path(en_core_web_sm.__file__).parent.glob("en_core_web_sm-*"))
