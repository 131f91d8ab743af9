"""Help fits a screen and comes quickly; Python's users are told their names for flags."""

import subprocess
import sys

import pytest
from typer.main import get_command

import spacy_keyness as sk
from spacy_keyness.cli.app import build_app, command_names, summary


@pytest.mark.parametrize("name", command_names())
def test_h_fits_a_screen_and_help_has_all(keyness, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "80")
    brief, full = keyness(name, "-h").out, keyness(name, "--help").out
    assert len(brief.splitlines()) <= 30 and max(map(len, brief.splitlines())) <= 80
    assert all(f"Examples:\n  keyness {name}" in text for text in (brief, full))
    command = get_command(build_app(name)).commands[name]
    options = {it.name: it.opts for it in command.params if it.param_type_name == "option"}
    assert all(f"  {', '.join(flags)}" in full for flags in options.values())
    assert all(f"  {', '.join(options[it])}" in brief for it in command.everyday or ())
    assert "<bool>" not in full and summary(name) == command.help


def test_the_list_of_commands_loads_no_analysis():
    code = (
        "import sys; from spacy_keyness.cli.main import run; run(['--version']); run(['-h']); "
        "assert not {'numpy', 'polars'} & sys.modules.keys()"
    )
    said = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True)
    assert all(f"\n{name} " in said.stdout for name in command_names())


def test_python_is_told_its_names_for_flags(keyness):
    with pytest.raises(sk.OptionError) as raised:
        sk.freq({"a": 1}, min_count=-1)
    assert raised.value.__notes__ == ["In Python, --min-count is min_count=..."]
    assert sk.InputError("Add --no-tags to 'a--b'.").__notes__ == [
        "In Python, --no-tags is tags=False"
    ]
    assert "Python" not in keyness("freq", "a", "--min-count=-1").err
    result = sk.keywords({"a": 50, "b": 9}, {"a": 9, "b": 50})
    assert all("--test is test=..." in text for text in (repr(result), result._repr_html_()))
