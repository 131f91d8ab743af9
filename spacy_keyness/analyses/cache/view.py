"""The view of `cache`."""

from spacy_keyness.analyses.cache.analysis import CacheMeta
from spacy_keyness.output.phrasing import counted
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import View


def view(result: Result[CacheMeta]) -> View:
    cache = result.meta
    size = f"{cache['bytes'] / 1e6:,.1f} MB of at most {cache['limit'] / 1e6:,.0f} MB"
    return View([cache["folder"], f"{size}, in {counted(cache['files'], 'file')}"])
