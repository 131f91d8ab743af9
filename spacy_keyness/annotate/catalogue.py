"""What spaCy offers for each language, known without importing it."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.text.languages import without_region

_NEWS = "ca da de el es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk"
_FAMILIES = {lang: f"{lang}_core_news" for lang in _NEWS.split()} | {
    lang: f"{lang}_core_web" for lang in ("en", "zh")
}
SMALL_PIPELINES = {lang: f"{family}_sm" for lang, family in _FAMILIES.items()}
SPACY_PIPELINES = frozenset(
    [f"{family}_{size}" for family in _FAMILIES.values() for size in ("sm", "md", "lg")]
    + [f"{_FAMILIES[lang]}_trf" for lang in ("ca", "da", "en", "ja", "sl", "uk", "zh")]
    + [f"{lang}_dep_news_trf" for lang in ("de", "es", "fr")]
    + ["xx_ent_wiki_sm", "xx_sent_ud_sm"]
)

SEGMENTERS = {
    "ja": ("sudachipy", "sudachidict-core"),
    "th": ("pythainlp",),
    "vi": ("pyvi",),
    "zh": ("jieba",),
}
"""The packages that spaCy's bare tokenizer needs to find a language's words."""

BARE_TOKENIZERS = {
    # spaCy's defaults split Chinese into characters, and need a C library for Korean.
    "zh": {"@tokenizers": "spacy.zh.ChineseTokenizer", "segmenter": "jieba"},
    "ko": {"@tokenizers": "spacy.Tokenizer.v1"},
}


def spacy_folder() -> Path:
    folder = package_folder("spacy")
    if folder is None:
        raise InputError("spaCy is not installed. Run: pip install spacy")
    return folder


def package_folder(name: str) -> Path | None:
    """Where an installed package lies. It is not imported."""
    spec = find_spec(name) if name.isidentifier() else None
    return Path(spec.origin).parent if spec and spec.origin else None


@cache
def spacy_version() -> str:
    about = (spacy_folder() / "about.py").read_text("utf-8")
    return re.findall(r'__version__ = "(.+)"', about)[0]


def language_code(lang: str) -> str:
    """spaCy's code for a language. Case and a region, as in pt-BR, make no difference."""
    code = without_region(str(lang).strip())
    code = "nb" if code == "no" else code
    folder = spacy_folder() / "lang"
    if code.isalpha() and (folder / code / "__init__.py").is_file():
        return code
    from importlib.metadata import entry_points

    plugins = entry_points(group="spacy_languages").names
    if lang in plugins:
        return lang
    known = sorted(plugins | {path.parent.name for path in folder.glob("*/__init__.py")})
    raise OptionError(
        f"Unknown language {lang!r}. Give one of spaCy's codes, or xx for any other language "
        f"with spaces between its words: {' '.join(known)}."
    )


def installed_versions(requirements: tuple[str, ...]) -> dict[str, str | None]:
    """For each of pip's requirements, the version that is installed, if any."""
    if not requirements:
        return {}
    from importlib.metadata import PackageNotFoundError, version

    versions: dict[str, str | None] = {}
    for requirement in requirements:
        try:
            versions[requirement] = version(re.split(r"[^\w.-]", requirement.strip())[0])
        except PackageNotFoundError:
            versions[requirement] = None
    return versions
