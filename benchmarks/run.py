"""Every speed benchmark, or those named. The status is 1 if a goal is missed.

Nothing else should run meanwhile. `make benchmark` also installs the peers.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import cql
import evidence
import page
import parsing
import querying
import scale
import starting
import tagging
from timing import HERE, Bench

import docs


def measures(bench):
    """A million terms by each measure, and the shuffling test."""
    if subprocess.run([sys.executable, HERE / "measures.py"], check=False).returncode:
        bench.missed.append("measures")


SECTIONS = {
    section.__name__: section
    for section in (
        *(tagging.spacy, tagging.component, tagging.reading, measures),
        *(starting.release, starting.quanteda),
        *(docs.load, docs.zones),
        *(parsing.trees, parsing.parse, parsing.load_parser, parsing.book, parsing.sketch),
        *(querying.conc, querying.features, querying.report, querying.many, cql.cql),
        *(evidence.copies, evidence.groups, page.page),
        *(scale.indexing, scale.large, scale.cluster),
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument(
        "--work",
        type=Path,
        default=HERE.parent / "build" / "benchmarks",
        help="for some 3 GB of texts",
    )
    parser.add_argument("--peers", type=Path, default=HERE.parent / ".venv/peers/bin/python")
    parser.add_argument("--rscript", default="Rscript", help="that of an R with quanteda")
    parser.add_argument("--corpus", type=Path, help="two folders of texts to make the report of")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {min(unknown)}")

    bench = Bench(arguments.work, arguments.peers, arguments.rscript, arguments.corpus)
    os.environ["KEYNESS_CACHE_DIR"] = str(bench.scratch("cache"))
    for name in arguments.sections or SECTIONS:
        print(f"\n{name}: {SECTIONS[name].__doc__}", flush=True)
        SECTIONS[name](bench)
    if bench.missed:
        print(f"\nMissed: {'; '.join(bench.missed)}")
    return bool(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
