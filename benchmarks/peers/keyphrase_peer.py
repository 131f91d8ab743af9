"""One extractor as its manual sets it up: texts in as JSON, rankings and CPU seconds out."""

import json
import sys
import time
from importlib import import_module


def yake(top, model):
    extractor = import_module("yake").KeywordExtractor(top=top)
    return lambda texts: ([term for term, _ in extractor.extract_keywords(it)] for it in texts)


def pytextrank(top, model):
    """It takes its phrases from the parser and NER."""
    import_module("pytextrank")
    nlp = import_module("spacy").load(model)
    nlp.add_pipe("textrank")
    return lambda texts: ([it.text for it in doc._.phrases[:top]] for doc in _docs(nlp, texts))


def textacy(top, model):
    """Its TextRank with a bias for position, which is PositionRank."""
    textrank = import_module("textacy.extract.keyterms").textrank
    nlp = import_module("spacy").load(model, exclude=["parser", "ner"])
    settings = {"normalize": "lower", "window_size": 10, "edge_weighting": "count", "topn": top}
    return lambda texts: (
        [term for term, _ in textrank(doc, position_bias=True, **settings)]
        for doc in _docs(nlp, texts)
    )


def _docs(nlp, texts):
    return nlp.pipe(texts, batch_size=4 if len(texts[0]) > 10_000 else 64)


if __name__ == "__main__":
    name, top, model = sys.argv[1:]
    rank = {tool.__name__: tool for tool in (yake, pytextrank, textacy)}[name](int(top), model)
    texts = json.load(sys.stdin)
    list(rank(["A first text loads the tables."]))
    start = time.process_time()
    rankings = list(rank(texts))
    print(json.dumps([rankings, time.process_time() - start]))
