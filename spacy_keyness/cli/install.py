"""Installs one of spaCy's own pipelines for the running Python."""

import csv
import importlib
import json
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

from filelock import FileLock
from xxhash import xxh3_64_hexdigest

from spacy_keyness.annotate import catalogue
from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.installers import has_pip, install_command, uv_install

_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
# The last of pip's retries gives the same reason as the others.
_NOISE = re.compile(r"\[notice\]|Using Python |.*Retrying \(Retry\(total=[1-9]")


class _RouteError(Exception):
    """One way of installing failed. Another may still work."""


def install_model(name: str, say: Callable[[str], None]) -> None:
    """Install a pipeline and what it requires, so that `spacy.load(name)` works at once."""
    if name not in catalogue.SPACY_PIPELINES:
        nearest = get_close_matches(name, catalogue.SPACY_PIPELINES, n=1)
        example = catalogue.SMALL_PIPELINES.get(name) or next(iter(nearest), "en_core_web_sm")
        raise OptionError(
            f"{name!r} is not one of spaCy's own pipelines, such as {example}. "
            "Install any other pipeline with pip."
        )
    with FileLock(_lock_path()):
        if _installed_meta(name):
            say(f"The spaCy pipeline {name} is already installed.")
        else:
            _install_pipeline(name, say)
        _install_requirements(name, say)


def _install_pipeline(name: str, say: Callable[[str], None]) -> None:
    routes = {"spaCy's releases": lambda name: _install(_wheel(name))}
    if shutil.which("micromamba"):
        routes = {"conda-forge": _copy_from_conda_forge} | routes
    failures = []
    for origin, route in routes.items():
        say(f"Installing the spaCy pipeline {name} from {origin} into {sys.prefix}")
        try:
            route(name)
            if _installed_meta(name):
                return
            failures.append(f"{origin}: Python cannot find it afterwards")
        except (_RouteError, OSError) as error:
            failures.append(f"{origin}: {error}")
    raise InputError(
        f"Could not install the spaCy pipeline {name} ({'; '.join(failures)}). "
        f"Run: {install_command([_wheel(name)])} "
        f"or, in a conda environment: conda install -c conda-forge spacy-model-{name}"
    )


def _series() -> str:
    return ".".join(catalogue.spacy_version().split(".")[:2])


def _wheel(name: str) -> str:
    """`spacy download` would not tell uv which Python it is for."""
    release = f"{name}-{_series()}.0"
    return f"{_RELEASES}/{release}/{release}-py3-none-any.whl"


def _install(*requirements: str) -> None:
    python = (sys.executable, "-P", "-m")
    if not has_pip():
        if uv := uv_install():
            _run(*uv, "--", *requirements)
            return
        _run(*python, "ensurepip")
        importlib.invalidate_caches()
    _run(*python, "pip", "install", "--no-input", "--", *requirements)


def _copy_from_conda_forge(name: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "prefix")
        _run(
            *("micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)),
            *("--override-channels", "--channel", "conda-forge"),
            f"spacy-model-{name}={_series()}",
        )
        record = next(prefix.rglob(f"{name}-*.dist-info"), None)
        if record is None:
            raise _RouteError("its package does not hold the pipeline")
        target = _site_packages()
        # Renamed into place from the same disk, the package last, so half of it is never seen.
        with tempfile.TemporaryDirectory(prefix=".keyness-", dir=target) as staging:
            for folder in (record, record.with_name(name)):
                shutil.copytree(folder, Path(staging, folder.name))
            _write_record(Path(staging), record.name)
            shutil.rmtree(target / record.name, ignore_errors=True)
            for folder_name in (record.name, name):
                Path(staging, folder_name).rename(target / folder_name)


def _write_record(staging: Path, record_name: str) -> None:
    """Tell pip what to remove on `pip uninstall`, and nothing of where conda built the package."""
    record = staging / record_name
    (record / "direct_url.json").unlink(missing_ok=True)
    (record / "INSTALLER").write_text("keyness\n", "utf-8")
    with (record / "RECORD").open("w", encoding="utf-8", newline="") as table:
        files = sorted(path for path in staging.rglob("*") if path.is_file())
        rows = [(path.relative_to(staging).as_posix(), "", "") for path in files]
        csv.writer(table).writerows(rows)


def _site_packages() -> Path:
    marker = Path(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")
    if sys.prefix == sys.base_prefix and marker.exists():
        raise _RouteError("the system manages this Python, so use a virtual environment")
    return Path(sysconfig.get_path("purelib"))


def _install_requirements(name: str, say: Callable[[str], None]) -> None:
    requirements = tuple(_installed_meta(name).get("requirements", ()))
    versions = catalogue.installed_versions(requirements)
    missing = [requirement for requirement in requirements if versions[requirement] is None]
    if not missing:
        return
    say(f"Installing {', '.join(missing)}, which {name} needs")
    try:
        _install(*missing)
    except (_RouteError, OSError) as error:
        raise InputError(
            f"The pipeline {name} needs software that could not be installed ({error}). "
            f"Run: {install_command(missing)}"
        ) from None
    _notice_new_packages()


def _installed_meta(name: str) -> dict[str, list[str]]:
    """The pipeline's meta.json, or nothing if this process cannot load it."""
    _notice_new_packages()
    folder = catalogue.package_folder(name)
    if folder is None or not (folder / "meta.json").is_file():
        return {}
    return json.loads((folder / "meta.json").read_bytes())


def _notice_new_packages() -> None:
    # pip falls back on the user's own folder, which Python passed over if it did not exist yet.
    if site.ENABLE_USER_SITE and Path(site.getusersitepackages()).is_dir():
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()


def _lock_path() -> Path:
    key = xxh3_64_hexdigest(ascii((Path.home(), sys.prefix)).encode())
    return Path(tempfile.gettempdir(), f"keyness-install-{key}.lock")


def _run(*command: str) -> None:
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise _RouteError(_reason(done.stderr or done.stdout) or f"exit status {done.returncode}")


def _reason(output: str) -> str:
    """All that an installer said of its failure, on one line."""
    lines = [line for line in output.splitlines() if line[:1].strip() or "Traceback" not in output]
    said = " ".join(line for line in lines if not (_NOISE.match(line) or "Traceback" in line))
    return "".join(filter(str.isprintable, " ".join(said.split())))
