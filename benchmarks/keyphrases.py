"""Keyphrases and terminology against people's choices, beside yake, pytextrank and textacy.

    python benchmarks/keyphrases.py GOLD [--peers PYTHON]

GOLD is a folder of JSON lines: NAME.jsonl with `text` and `keys`, or, for a domain's terminology,
NAME.jsonl with `text` and NAME-gold.jsonl with `term`.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path

import numpy as np
import Stemmer
from timing import HERE, model_path

import spacy_keyness as sk

PEERS = ("yake", "pytextrank", "textacy")
KEYPHRASES, TERMS = 10, 2_000
_ASKED = 20
"""Some will be repeats, once they are stemmed."""
_PORTER = Stemmer.Stemmer("porter")


def records(path):
    with path.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def plain(term):
    return " ".join(term.lower().replace("-", " ").split())


def stemmed(term):
    return " ".join(_PORTER.stemWords(plain(term).split()))


def keyphrase_f1(rankings, keys):
    """The mean over documents, in percent. Keys that the text lacks stay in the gold."""
    scores = []
    for ranking, own in zip(rankings, keys, strict=True):
        top, gold = list(dict.fromkeys(map(stemmed, ranking)))[:KEYPHRASES], set(map(stemmed, own))
        scores.append(200 * len(gold.intersection(top)) / (len(gold) + len(top)))
    return np.mean(scores)


def terminology_scores(ranking, terms):
    """F1 of the first terms, and the average precision of all, in percent."""
    gold = set(map(plain, terms))
    hits = np.array([term in gold for term in dict.fromkeys(map(plain, ranking))])
    precisions = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    f1 = 200 * hits[:TERMS].sum() / (len(hits[:TERMS]) + len(gold))
    return f1, 100 * precisions[hits].sum() / len(gold)


def _ours(texts):
    """As peers/keyphrase_peer.py answers: the rankings, and the CPU seconds once loaded."""
    nlp = sk.load("en_core_web_sm", exclude=["parser", "ner"])
    nlp.add_pipe("keyness")
    assert nlp("A first text loads the tables.")._.keywords
    start = time.process_time()
    docs = nlp.pipe(texts, batch_size=4 if len(texts[0]) > 10_000 else 64)
    rankings = [[row["form"] for row in doc._.keywords[:_ASKED]] for doc in docs]
    return rankings, time.process_time() - start


def _peer(python, name, texts):
    command = [python, HERE / "peers" / "keyphrase_peer.py", name, str(_ASKED), model_path()]
    given = json.dumps(texts)
    answer = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(answer.stdout.splitlines()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", type=Path)
    parser.add_argument("--peers", type=Path, default=HERE.parent / ".venv/peers/bin/python")
    parser.add_argument("--tools", nargs="+", default=["keyness", *PEERS])
    arguments = parser.parse_args()
    sets = [it for it in sorted(arguments.gold.glob("*.jsonl")) if not it.stem.endswith("-gold")]
    domains = {path: path.with_stem(f"{path.stem}-gold") for path in sets}
    domains = {path: gold for path, gold in domains.items() if gold.exists()}
    sets = [path for path in sets if path not in domains]
    print(f"| | {' | '.join(path.stem for path in sets)} | Words a second |")
    for tool in arguments.tools:
        cells, words, seconds = [], 0, 0
        for documents in map(records, sets):
            texts = [document["text"] for document in documents]
            rankings, took = _peer(arguments.peers, tool, texts) if tool in PEERS else _ours(texts)
            cells.append(f"{keyphrase_f1(rankings, [it['keys'] for it in documents]):.1f}")
            words, seconds = words + sum(len(text.split()) for text in texts), seconds + took
        print(f"| {tool} | {' | '.join(cells)} | {words / seconds:,.0f} |", flush=True)
    # The peers rank one document, not a corpus.
    for path, gold in domains.items() if "keyness" in arguments.tools else ():
        for measure in ("termhood", "g2"):
            rows = sk.keywords(path, measure=measure, top=0).table
            ranking = rows.sort("score", descending=True, maintain_order=True)["form"]
            f1, precision = terminology_scores(ranking, [it["term"] for it in records(gold)])
            print(f"{path.stem} by {measure}: F1 {f1:.1f}, average precision {precision:.1f}")


if __name__ == "__main__":
    main()
