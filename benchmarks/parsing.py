"""The fast parser beside spaCy's: agreement and speed.

    python benchmarks/parsing.py [--model NAME] PATH ...

On its own it compares the trees of the same paragraphs, and exits with status 1 unless heads,
labels and sentence starts each agree on 99.9% of the tokens.
"""

import argparse
import gc
import shutil
import sys
from collections import deque
from pathlib import Path

import numpy as np
from timing import HERE, keyness, process, seconds

import docs

TUNED_SPACY = [sys.executable, HERE / "peers" / "tuned_spacy_sketch.py", "tax"]
TAGGED = HERE.parent.parent / "shared" / "data" / "tagged"
REQUIRED = 0.999
SAMPLED = 4
PARAGRAPHS_IN_A_BATCH = 2_000


def _files(bench):
    return sorted(bench.texts("2M").glob("*/*.txt"), key=lambda file: file.name)


def _columns(tokens):
    """A row for each token that is no boundary."""
    from spacy_keyness.text.tokens import BOUNDARY_TYPES, DEP, HEAD

    is_token = tokens.ids >= len(BOUNDARY_TYPES)
    types = np.array(tokens.types, object)[tokens.ids]
    columns = {
        "heads": tokens.column(HEAD),
        "labels": np.array(DEP.in_use(tokens.extras).labels)[tokens.column(DEP)],
        "sentence starts": ~np.roll(is_token, 1),
        "lemmas": types[:, 1],
        "POS": types[:, 2],
    }
    return {name: values[is_token] for name, values in columns.items()}


def compare(model, paths):
    """Tokens in all, and the differences in each column."""
    import spacy
    from agreement import read_paragraphs

    from spacy_keyness.annotate.fast.tagger import fast_annotator
    from spacy_keyness.running import all_cores
    from spacy_keyness.text.docs import docs_to_tokens

    nlp = spacy.load(model, exclude=["ner", "senter"])
    annotator = fast_annotator(nlp)
    if annotator is None:
        sys.exit(f"The fast parser does not take {model}.")
    paragraphs = [paragraph for path in paths for paragraph in read_paragraphs(path)]
    total, differences = 0, {}
    for start in range(0, len(paragraphs), PARAGRAPHS_IN_A_BATCH):
        batch = paragraphs[start : start + PARAGRAPHS_IN_A_BATCH]
        ours = _columns(annotator.annotate(batch, all_cores()))
        theirs = _columns(docs_to_tokens(list(nlp.pipe(batch, batch_size=64)))[0])
        total += len(theirs["heads"])
        for name, values in theirs.items():
            differences[name] = differences.get(name, 0) + int((values != ours[name]).sum())
    return total, differences


def _agreement(model, paths):
    total, differences = compare(model, paths)
    cells = f"{total:,} tokens", *(f"{name}: {count} differ" for name, count in differences.items())
    return cells, max(differences.values()) <= (1 - REQUIRED) * total


def trees(bench):
    """Agreement with spaCy's parser: a quarter of the addresses, and web text if it is there."""
    for name, model, paths in (
        ("State of the Union", "en_core_web_sm", _files(bench)[::SAMPLED]),
        ("English web text", "en_core_web_sm", [TAGGED / "en_ewt-ud-dev.conllu"]),
        ("German web text", "de_core_news_sm", [TAGGED / "empirist.vrt"]),
    ):
        if paths[0].exists():
            cells, met = _agreement(model, paths)
            bench.row(name, *cells, goal="99.9% agree", met=met)


def parse(bench):
    """Raw text to a sketch, whole process, nothing cached."""
    files, sample = _files(bench), bench.scratch("sample")
    for file in files[::SAMPLED]:
        shutil.copy(file, sample)
    whole, part = (sum(file.stat().st_size for file in some) for some in (files, files[::SAMPLED]))
    start = process(*TUNED_SPACY, *bench.sides("small"), repeat=2).seconds
    # In turns, since a shared machine's speed drifts.
    for _ in range(3):
        theirs = start + (process(*TUNED_SPACY, sample).seconds - start) * whole / part
        ours = keyness("sketch", bench.texts("2M"), "tax", "--no-cache")
        ratio = theirs / ours.seconds
        times = f"{ours.seconds:.1f} s", f"{theirs:.1f} s", f"{ratio:.1f} times as fast"
        bench.row(
            "2M tokens (spaCy on a quarter, scaled)", *times, goal="at least 7", met=ratio >= 7
        )
    memory = ours.megabytes
    bench.row("Memory at 2M", f"{memory:.0f} MB", goal="under 1.5 GB", met=memory < 1_500)


def load_parser(bench, speeches=30):
    """sk.load and spacy.load with the parser and without NER, newly loaded."""

    def took(loader, run, texts):
        nlp = loader("en_core_web_sm", exclude=["ner"])
        nlp("Members of Congress: the first Doc pays for what is loaded late.")
        gc.collect()
        return seconds(lambda: deque(run(nlp, texts), 0))

    def piped(nlp, texts):
        return nlp.pipe(texts)

    whole = docs.speeches_of(bench, speeches)
    paragraphs = [paragraph for speech in whole for paragraph in speech.split("\n\n")]
    fast, plain = docs.loaders()
    for name, run, texts, goal in (
        ("Speeches", piped, whole, 5),
        ("Paragraphs", piped, paragraphs, 5),
        ("nlp(sentence)", map, docs.sentences_of(whole)[: 30 * speeches], 1),
    ):
        ours, theirs = min(took(fast, run, texts) for _ in range(2)), took(plain, run, texts)
        times = f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f} times as fast"
        bench.row(name, *times, goal=f"at least {goal}", met=theirs / ours >= goal)


def book(bench):
    """A quarter of the addresses as one text, in paragraphs and as one paragraph."""
    text = "\n\n".join(file.read_text("utf-8") for file in _files(bench)[::SAMPLED])
    folder, times = bench.scratch("book"), []
    for name, form in (("paragraphs", text), ("paragraph", " ".join(text.split()))):
        path = folder / f"{name}.txt"
        path.write_text(form, encoding="utf-8")
        saved = path.with_suffix(".keyness")
        times.append(keyness("index", path, "--parse", "--no-cache", "-o", saved).seconds)
    ratio = times[1] / times[0]
    cells = f"{times[1]:.1f} s", f"{times[0]:.1f} s in paragraphs", f"{ratio:.2f} times as long"
    bench.row("A book that is one paragraph", *cells, goal="at most 2", met=ratio <= 2)


def sketch(bench):
    """A common noun's sketch on a saved corpus of 20M tokens. The first run parses that."""
    import spacy_keyness as sk

    path = bench.indexed("20M", "--parse")
    whole = keyness("sketch", path, "year", repeat=3).seconds
    took = min(seconds(lambda: sk.sketch(path, "year")) for _ in range(3))
    corpus = sk.Corpus.read(path)
    again = min(seconds(lambda: sk.sketch(corpus, "year")) for _ in range(3))
    cells = f"{took:.2f} s from the file", f"{again:.2f} s once open", f"{whole:.2f} s as a command"
    bench.row("The sketch of year in 20M tokens", *cells, goal="under 1 s", met=took < 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "paths", nargs="+", type=Path, help="folders, or .txt, .conllu or .vrt files"
    )
    parser.add_argument("--model", default="en_core_web_sm")
    options = parser.parse_args()

    passed = True
    for path in options.paths:
        cells, met = _agreement(options.model, [path])
        print(f"{path.name}: {', '.join(cells)}")
        passed &= met
    sys.exit(not passed)


if __name__ == "__main__":
    main()
