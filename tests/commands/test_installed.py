import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_it_runs_when_installed_outside_the_checkout(route, speeches, tmp_path):
    pytest.importorskip("pip")
    if route == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True)
        (source,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, source], check=True)

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    assert python("-c", "import spacy_keyness; print(spacy_keyness.__file__)").startswith(str(site))
    assert (site / "spacy_keyness" / "py.typed").exists()
    sides = [next(speeches.glob(f"*/{year}*")) for year in (2003, 2013)]
    (keyness,) = site.glob("*/keyness.exe" if os.name == "nt" else "bin/keyness")
    assert "Saddam Hussein" in python(keyness, "keywords", *sides)
    python(keyness, "report", *sides, "-o", "report.html")
    assert "Saddam Hussein" in (tmp_path / "report.html").read_text("utf-8")
