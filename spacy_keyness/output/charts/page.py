"""One HTML file that holds all it needs, and is forbidden to fetch or run anything else."""

import json
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from spacy_keyness.errors import InputError
from spacy_keyness.paths import cache_home, written_whole

_CREDIT = (
    "/* Vega, Vega-Lite and Vega-Embed: copyright University of Washington Interactive Data Lab, "
    "under the BSD 3-Clause licence. */\n"
)


def _vega_path() -> Path:
    return cache_home() / f"vega-{version('vl-convert-python')}.js"


def kept_vega_script() -> str | None:
    with suppress(OSError, UnicodeError):
        # The last line shows that the file is whole.
        script, _, mark = _vega_path().read_bytes().decode().rpartition("\n//")
        if mark == _hash_of(script):
            return script
    return None


@cache
def vega_script() -> str:
    """Vega as one script. Bundling it holds Python's lock for a second, so it is kept on disk."""
    if kept := kept_vega_script():
        return kept
    import vl_convert

    script = _CREDIT + vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with suppress(InputError, OSError), written_whole(_vega_path(), cached=True) as file:
        file.write(f"{script}\n//{_hash_of(script)}".encode())
    return script


def script_json(value: Any) -> str:
    """JSON that no text in it can break out of, inside a <script> element."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")


class Page:
    """Templates, styles and scripts are files in the `assets` folder of a package."""

    def __init__(self, package: str, styles: Sequence[str], scripts: Sequence[str]) -> None:
        self._environment = Environment(
            loader=PackageLoader(package, "assets"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._style, self._script = (
            "\n".join((files(package) / "assets" / name).read_text("utf-8") for name in names)
            for names in (styles, scripts)
        )

    def rendered(self, template: str, content: Any, **values: Any) -> bytes:
        """The template puts `head` and `scripts` in place. Scripts read `content` from #content."""
        scripts = [vega_script(), self._script]
        policy = (
            f"default-src 'none'; script-src {' '.join(map(_hash_of, scripts))}; "
            f"style-src {_hash_of(self._style)}; img-src data:; base-uri 'none'; form-action 'none'"
        )
        head = (
            '<meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<link rel="icon" href="data:,">\n<style>{self._style}</style>'
        )
        # Modules, so that the bundle's names and ours stay apart.
        tags = [
            f'<script type="application/json" id="content">{script_json(content)}</script>',
            *(f'<script type="module">{script}</script>' for script in scripts),
        ]
        page = self._environment.get_template(template)
        return page.render(head=Markup(head), scripts=Markup("\n".join(tags)), **values).encode()


def _hash_of(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
