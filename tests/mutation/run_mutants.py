#!/usr/bin/env python3
"""Measure how many planted mistakes memlane names with the right rule and line.

A mutant counts as really wrong if it compiles and its run shows it without any help from the rules: it prints
something else than the correct program, ends badly, or has a call fail that did not before.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from mutants import Mutant, mutants_of

GOAL = 0.95


@dataclass(frozen=True)
class Run:
    behaviour: tuple[str, str, int]
    report: dict[str, Any]


@cache
def run(memlane: Path, text: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:

        def call(*arguments: str) -> str:
            done = subprocess.run([memlane, *arguments], cwd=folder, input=b"", capture_output=True, check=False)
            return done.stdout.decode(errors="replace")

        Path(folder, "program.cu").write_text(text)
        output = call(
            "run", "--device", "emulated", "--timeout", "10", "-o", "run.mlane", "--json", "run.json", "program.cu"
        )
        refusals = len(re.findall(r"\tcudaError", call("report", "run.mlane", "--steps")))
        report = json.loads(Path(folder, "run.json").read_text())
    return Run((output, json.dumps(report["program"]), refusals), report)


def miss(mutant: Mutant, report: dict[str, Any]) -> str:
    """Why the first finding is not the planted mistake; empty if it is."""
    findings = [finding for finding in report["findings"] if finding["severity"] != "note"]
    if not findings:
        return "nothing found"
    first = findings[0]
    words = " ".join([first["message"], *(note["message"] for note in first["notes"])])
    placed = re.search(rf"\b{mutant.name}\b", words) if mutant.name else first["line"] in mutant.lines
    return "" if placed and first["rule"] in mutant.rules else f"{first['line']}: {first['message']} [{first['rule']}]"


def judge(memlane: Path, source: Path, mutant: Mutant) -> bool | None:
    mutated = run(memlane, mutant.text)
    if mutated.report["outcome"] == "build-failed" or mutated.behaviour == run(memlane, source.read_text()).behaviour:
        return None
    if why := miss(mutant, mutated.report):
        print(f"{source.parent.name}:{mutant.line}: {mutant.kind}: {why}", flush=True)
    return not why


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="folders with correct programs, each named fixed.cu")
    parser.add_argument("--memlane", default="build/bin/memlane", type=lambda path: Path(path).resolve())
    parser.add_argument("--sample", type=int, help="run only so many mutants, chosen by --seed")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    sources = sorted(source for folder in options.folders for source in folder.rglob("fixed.cu"))
    planted = [(source, mutant) for source in sources for mutant in mutants_of(source.read_text())]
    if options.sample:
        planted = random.Random(options.seed).sample(planted, options.sample)
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = list(pool.map(lambda each: judge(options.memlane, *each), planted))

    kinds = [mutant.kind for _, mutant in planted]
    wrong = Counter(kind for kind, verdict in zip(kinds, verdicts, strict=True) if verdict is not None)
    named = Counter(kind for kind, verdict in zip(kinds, verdicts, strict=True) if verdict)
    for kind in sorted(wrong):
        print(f"{kind:24}{named[kind]:4} of {wrong[kind]}")
    print(f"{len(planted)} mutants of {len(sources)} programs; {wrong.total()} really wrong; {named.total()} named")
    return 0 if named.total() >= GOAL * wrong.total() > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
