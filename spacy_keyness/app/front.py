"""The page's own files: the report's shared scripts and styles, and then ours."""

from importlib.resources import files

from jinja2 import Template

from spacy_keyness.reporting.explorer import SCRIPTS, STYLES

_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<link rel="stylesheet" href="page.css">"""
_SCRIPTS = """<script type="module" src="page.js"></script>
<script type="module" src="vega.js" async></script>"""


def _text(package: str, name: str) -> str:
    return (files(f"spacy_keyness.{package}") / "assets" / name).read_text("utf-8")


def page() -> str:
    return Template(_text("app", "index.html")).render(head=_HEAD, scripts=_SCRIPTS)


def joined(suffix: str) -> str:
    names = [("reporting", name) for name in (*SCRIPTS, *STYLES)]
    names += [("app", name) for name in _text("app", "order.txt").split()]
    return "\n".join(_text(package, name) for package, name in names if name.endswith(suffix))
