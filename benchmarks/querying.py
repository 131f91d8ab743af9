"""Questions to a built corpus: beside conc and Scattertext, and through each interface."""

import json
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

from timing import HERE, chromium, first_and_best, keyness, model_path, process, seconds

import spacy_keyness as sk

RARE, COMMON = "inspectors", "the"
FEATURES = {
    "keywords": ([], {"where": "folder=democratic"}),
    "freq": ([], {}),
    "collocations": ([], {}),
    "collocates": (["people"], {}),
    "context": (["people"], {}),
    "kwic": (["people"], {}),
    "trend": (["people"], {}),
    "profile": ([], {}),
}


def conc(bench):
    """In process, on word forms. Each side runs in a new process; times are first call / best."""
    for size in ("2M", "20M"):
        arguments = [bench.texts(size), bench.scratch("built"), model_path(), RARE, COMMON]
        theirs, ours = (
            json.loads(process(*command, *arguments).output.splitlines()[-1])
            for command in (
                [bench.peers, HERE / "peers" / "conc_peer.py"],
                [sys.executable, __file__],
            )
        )
        for work, times in theirs.items():
            ratios = [its / own for its, own in zip(times, ours[work], strict=True)]
            cells = [
                f"{first * 1e3:,.1f} / {best * 1e3:,.1f} ms" for first, best in (ours[work], times)
            ]
            cells.append(" / ".join(f"{ratio:.1f}" for ratio in ratios))
            bench.row(f"{size}: {work}", *cells, goal="at least 2", met=min(ratios) >= 2)


def _as_conc_does(folder, scratch, model, rare, common):
    # conc too has done its imports before its clock starts.
    for module in ("spacy", "scipy.sparse", "scipy.special"):
        import_module(module)
    for name in ("index", "kwic", "collocates", "freq", "keywords"):
        getattr(sk, name)

    def build(name, source):
        path = Path(scratch) / f"{name}.keyness"
        sk.index(source, path, tags=False, cache=False)
        return sk.Corpus.read(path)

    times = {"build": (seconds(lambda: build("whole", folder)),) * 2}
    whole = sk.Corpus.read(Path(scratch) / "whole.keyness")
    for kind, term in (("rare", rare), ("common", common)):
        lines = partial(sk.kwic, whole, term, attr="lower", sort="right")
        times[f"concordance, {kind} term"] = first_and_best(lines)
        neighbours = partial(sk.collocates, whole, term, attr="lower", window=5, measure="log_dice")
        times[f"collocates, {kind} term"] = first_and_best(neighbours)
    times["bigram list"] = first_and_best(
        partial(sk.freq, whole, terms="ngrams", n=2, attr="lower")
    )
    sides = [build(party, Path(folder) / party) for party in ("democratic", "republican")]
    same_work = {"terms": "words", "attr": "lower", "test": "none"}
    times["keywords"] = first_and_best(partial(sk.keywords, *sides, **same_work))
    print(json.dumps(times))


def features(bench):
    """Each feature's defaults on a saved corpus: library (best) / command (whole process)."""
    sizes = ("small", "2M", "20M")
    corpora = [sk.Corpus.read(bench.indexed(size)) for size in sizes]
    bench.row("", *sizes)
    for name, (terms, options) in FEATURES.items():
        flags = [part for option, value in options.items() for part in (f"--{option}", value)]
        cells = []
        for size, corpus in zip(sizes, corpora, strict=True):
            _, library = first_and_best(partial(getattr(sk, name), corpus, *terms, **options), 2)
            command = keyness(name, bench.indexed(size), *terms, *flags, repeat=2).seconds
            cells.append(f"{library:.3f} / {command:.2f} s")
        bench.row(name, *cells)


def report(bench):
    """The report's size and opening time; and making it from raw text, beside Scattertext."""
    page = bench.work / "report.html"
    for size in ("2M", "20M"):
        made = keyness("report", bench.indexed(size), "--where", "folder=democratic", "-o", page)
        megabytes, opening = page.stat().st_size / 1e6, _seconds_until_usable(page)
        cells = f"made in {made.seconds:.1f} s", f"{megabytes:.1f} MB", f"usable in {opening:.1f} s"
        bench.row(f"Report at {size}", *cells, goal="5 MB, 2 s", met=megabytes < 5 and opening < 2)

    folder = bench.corpus or bench.recent_addresses()
    sides = sorted(path for path in folder.iterdir() if path.is_dir())
    ours = keyness("report", *sides, "-o", page, "--no-cache", repeat=2).seconds
    theirs = process(
        bench.peers, HERE / "peers" / "scattertext_peer.py", folder, model_path(), page
    )
    ratio = theirs.seconds / ours
    cells = f"{ours:.1f} s", f"{theirs.seconds:.0f} s, {page.stat().st_size / 1e6:.0f} MB"
    bench.row("Report from raw text", *cells, f"{ratio:.1f}", goal="at least 10", met=ratio >= 10)


def many(bench):
    """Many groups and many periods on a saved corpus of 2M, whole process."""
    corpus = bench.indexed("2M")
    made = keyness("report", corpus, "--by", "president", "-o", bench.work / "report.html")
    took = f"{made.seconds:.1f} s"
    bench.row("report --by president", took, goal="under 10 s", met=made.seconds < 10)
    for period in ("year", "day"):
        run = keyness("trend", corpus, "--period", period, "--format", "csv")
        bench.row(f"trend --period {period}", f"{run.seconds:.1f} s", f"{run.megabytes:.0f} MB")


def _seconds_until_usable(page):
    with chromium() as browser:
        tab = browser.new_context(offline=True).new_page()
        return seconds(lambda: (tab.goto(page.as_uri()), tab.wait_for_selector("body[data-state]")))


if __name__ == "__main__":
    _as_conc_does(*sys.argv[1:])
