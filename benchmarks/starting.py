"""From files to counts: beside the release, and without tags beside quanteda."""

import compileall
import io
import os
import shutil
import subprocess
import sys
import tarfile
from functools import partial

from timing import HERE, KEYNESS, process, seconds

RELEASE = "6705e01"
TURNS = 3


def release(bench):
    """A first and a cached `keywords` on 2M, whole process, in turns with the released commit."""
    archive = subprocess.run(
        ["git", "archive", RELEASE, "spacy_keyness"],
        cwd=HERE.parent,
        capture_output=True,
        check=False,
    )
    if archive.returncode:
        print(f"Skipped: this clone lacks commit {RELEASE}. Run: git fetch --unshallow")
        return
    folders = HERE.parent.resolve(), bench.scratch("release").resolve()
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folders[1], filter="data")
    command = [*KEYNESS, "keywords", *(side.resolve() for side in bench.sides("2M")), "--quiet"]
    times = {name: ([], []) for name in ("First run", "Second run")}
    for _ in range(TURNS):
        for side, folder in enumerate(folders):
            compileall.compile_dir(folder / "spacy_keyness", quiet=1)  # as an installation is
            cache = bench.scratch("release-cache").resolve()
            own = os.environ | {"PYTHONPATH": str(folder), "KEYNESS_CACHE_DIR": str(cache)}
            for repeat, sides in zip((1, 3), times.values(), strict=True):
                sides[side].append(process(*command, repeat=repeat, cwd=folder, env=own).seconds)
    for name, (ours, theirs) in times.items():
        _compare(bench, name, min(ours), min(theirs), 1.2)


def quanteda(bench):
    """Reading, splitting and counting 2M without tags, in process: the first call, and the best."""
    rscript = shutil.which(bench.rscript)
    probe = [rscript, "-e", "library(quanteda)"]
    if not rscript or subprocess.run(probe, capture_output=True, check=False).returncode:
        print("Skipped: there is no R with quanteda. Install r-quanteda, and name it by --rscript.")
        return
    commands = [sys.executable, __file__], [rscript, HERE / "peers" / "quanteda_peer.R"]
    ours, theirs = (
        [float(time) for time in process(*command, bench.texts("2M"), TURNS).output.split()]
        for command in commands
    )
    _compare(bench, "First call", ours[0], theirs[0], 2)
    _compare(bench, "Best call", min(ours), min(theirs), 2)


def _compare(bench, name, ours, theirs, goal):
    cells = f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.2f} times as fast"
    bench.row(name, *cells, goal=f"at least {goal}", met=theirs / ours >= goal)


def _as_quanteda_does(folder, runs):
    # quanteda too has loaded its libraries before its clock starts.
    import scipy.sparse  # noqa: F401
    import spacy  # noqa: F401

    import spacy_keyness as sk

    count = partial(sk.freq, folder, tags=False, cache=False)
    print(*(seconds(count) for _ in range(int(runs))))


if __name__ == "__main__":
    _as_quanteda_does(*sys.argv[1:])
