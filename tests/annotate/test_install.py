import json
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution
from pathlib import Path

import pytest

from spacy_keyness import installers
from spacy_keyness.cli import install
from spacy_keyness.cli.install import install_model
from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.installers import install_command

NAME = "lt_core_news_lg"
WHEEL = (
    "https://github.com/explosion/spacy-models/releases/download/"
    "lt_core_news_lg-3.8.0/lt_core_news_lg-3.8.0-py3-none-any.whl"
)


def write_package(folder, requirements):
    record = folder / f"{NAME}-3.8.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {NAME}\nVersion: 3.8.0\n")
    (record / "direct_url.json").write_text("{}")
    (folder / NAME).mkdir()
    (folder / NAME / "__init__.py").touch()
    (folder / NAME / "meta.json").write_text(json.dumps({"requirements": requirements}))


class Machine:
    """An empty environment, with stand-ins for the programs that install things."""

    def __init__(self, site):
        self.site = site
        self.on_path = {"micromamba"}
        self.has_pip = True
        self.failing = set()
        self.requirements = []
        self.commands = []

    def run(self, command, **options):
        program = command[command.index("-m") + 1] if "-m" in command else command[0]
        self.commands.append((program, command))
        if program in self.failing:
            said = f"error: {program} is offline\n  {'no route, ' * 20}\n  Caused by: DNS"
            return subprocess.CompletedProcess(command, 1, "", said)
        if program == "micromamba":
            write_package(Path(command[command.index("--prefix") + 1]), self.requirements)
        elif command[-1] == WHEEL:
            write_package(self.site, self.requirements)
        return subprocess.CompletedProcess(command, 0, "", "")

    def which(self, name):
        return str(Path(sysconfig.get_path("scripts"), name)) if name in self.on_path else None

    @property
    def programs(self):
        return [program for program, _ in self.commands]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine(tmp_path / "site")
    machine.site.mkdir()
    monkeypatch.syspath_prepend(machine.site)
    monkeypatch.setattr(install, "_site_packages", lambda: machine.site)
    monkeypatch.setattr(install, "_lock_path", lambda: tmp_path / "lock")
    monkeypatch.setattr(install.subprocess, "run", machine.run)
    monkeypatch.setattr(install.shutil, "which", machine.which)
    monkeypatch.setattr(installers, "find_spec", lambda name: machine.has_pip or None)
    return machine


def test_conda_forge_comes_first_and_pip_can_undo_it(machine, capsys):
    said = []
    install_model(NAME, said.append)
    ((_, command),) = machine.commands
    assert {"--no-deps", "conda-forge", f"spacy-model-{NAME}=3.8"} <= set(command)
    on_disk = {path for path in machine.site.rglob("*") if path.is_file()}
    assert {file.locate() for file in distribution(NAME).files} == on_disk
    assert len(list(machine.site.iterdir())) == 2
    assert said == [f"Installing the spaCy pipeline {NAME} from conda-forge into {sys.prefix}"]
    assert capsys.readouterr().out == ""


PYTHON = (sys.executable, "-P", "-m")
PIP = (*PYTHON, "pip", "install", "--no-input", "--", WHEEL)


@pytest.mark.parametrize(
    ("has_pip", "on_path", "commands"),
    [
        (True, {"uv"}, [PIP]),
        (False, {"uv", "pip"}, [("uv", "pip", "install", "--python", sys.executable, "--", WHEEL)]),
        (False, {"pip"}, [(*PYTHON, "ensurepip"), PIP]),
    ],
)
def test_spacys_release_reaches_the_running_python(machine, has_pip, on_path, commands):
    machine.has_pip, machine.on_path = has_pip, on_path
    install_model(NAME, [].append)
    assert [command for _, command in machine.commands] == commands


def test_advice_reaches_the_running_python(machine, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert install_command(["a"]) == '"/my tools/python" -m pip install a'
    machine.on_path = {"pip"}
    assert install_command(["a[b]"]) == 'pip install "a[b]"'
    machine.has_pip = False
    assert install_command(["a"]) == 'pip --python "/my tools/python" install a'
    machine.on_path = {"uv"}
    assert install_command(["a"]) == 'uv pip install --python "/my tools/python" a'
    (tmp_path / "pipx_metadata.json").touch()
    assert install_command(["a"]) == f"pipx inject {tmp_path.name} a"


def test_spacys_release_when_micromamba_fails(machine):
    machine.failing = {"micromamba"}
    install_model(NAME, [].append)
    assert machine.programs == ["micromamba", "pip"]


def test_when_neither_works_the_error_gives_the_reasons_and_the_commands(machine):
    machine.failing = {"micromamba", "pip"}
    commands = f"pip is offline.*DNS.*pip install {WHEEL} .*conda-forge spacy-model-{NAME}$"
    with pytest.raises(InputError, match=commands):
        install_model(NAME, [].append)
    assert not list(machine.site.iterdir())


def test_missing_requirements_are_installed_or_named(machine):
    machine.requirements = ["numpy>=1", "absent-segmenter>=1.0,<2"]
    machine.failing = {"pip"}
    with pytest.raises(InputError, match=r'Run: .*pip install "absent-segmenter>=1\.0,<2"$'):
        install_model(NAME, [].append)
    machine.failing = set()
    install_model(NAME, [].append)
    assert machine.programs == ["micromamba", "pip", "pip"]
    assert machine.commands[-1][1][-2:] == ("--", "absent-segmenter>=1.0,<2")


def test_two_runs_at_once_install_it_once(machine):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(install_model, [NAME, NAME], [[].append] * 2))
    assert machine.programs == ["micromamba"]


@pytest.mark.parametrize("name", ["requests", "--help", "en", "../en_core_web_sm", ""])
def test_only_spacys_own_pipelines_are_installed(machine, name):
    with pytest.raises(OptionError, match="not one of spaCy's own pipelines"):
        install_model(name, [].append)
    assert not machine.commands
