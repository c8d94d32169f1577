"""Run clang-tidy on the translation units that FILES are part of, skipping those that have passed as they are.

tidy.py CACHE FILE...; run from the repository's root, after CMake has configured build/.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-22"
ROOT = Path.cwd().resolve()
QUOTED_INCLUDE = re.compile(rb'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)
# The flags that decide what the code means. The others are for g++ or nvcc, and clang may not know them.
MEANINGFUL_FLAG = re.compile(r"-(D|I|isystem|include|std=|fPIC|fno-exceptions|fno-rtti|m(avx|fma|sse|arch|bmi))")


@dataclass
class Unit:
    source: Path
    flags: list[str]

    def files(self) -> set[Path]:
        """The source and the project's headers that it includes, directly or not."""
        folders = [Path(flag[2:]) for flag in self.flags if flag.startswith("-I")]
        found, pending = set(), [self.source]
        while pending:
            file = pending.pop()
            if file not in found:
                found.add(file)
                candidates = (folder / name for name in includes(file) for folder in [file.parent, *folders])
                pending += [path.resolve() for path in candidates if path.is_file()]
        return found

    def digest(self, setup: bytes) -> str:
        """The same in every checkout with these contents."""
        parts = [setup, *(flag.encode() for flag in self.flags), *(file.read_bytes() for file in sorted(self.files()))]
        return hashlib.sha256(b"\0".join(parts).replace(bytes(ROOT), b"")).hexdigest()


@functools.cache
def includes(file: Path) -> list[str]:
    return [name.decode() for name in QUOTED_INCLUDE.findall(file.read_bytes())]


def compiled_units() -> dict[Path, Unit]:
    units: dict[Path, Unit] = {}
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        words = shlex.split(re.sub(r" -(isystem|include)[ =]", r" -\1", entry["command"]))
        if source.suffix == ".cpp" and source.is_file() and ROOT / "build" not in source.parents:
            units.setdefault(source, Unit(source, [word for word in words if MEANINGFUL_FLAG.match(word)]))
    return units


def cuda_units(files: set[Path]) -> dict[Path, Unit]:
    """CMake keeps no commands for these. Device code is parsed in the host's pass too."""
    cache = dict(line.split("=", 1) for line in Path("build/CMakeCache.txt").read_text().splitlines() if "=" in line)
    toolkit = Path(cache["CUDAToolkit_BIN_DIR:PATH"]).parent
    flags = ["-std=c++20", f"-I{ROOT}", "-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}"]
    return {file: Unit(file, flags) for file in files if file.suffix == ".cu" and ROOT / "tests" not in file.parents}


def choose(units: dict[Path, Unit], files: set[Path]) -> list[Unit]:
    """The units among `files`, and one more for each header that those do not include."""
    chosen = [unit for source, unit in units.items() if source in files]
    uncovered = files.difference(*(unit.files() for unit in chosen))
    for unit in sorted(units.values(), key=lambda unit: unit.source.with_suffix(".h") not in uncovered):
        if uncovered & unit.files():
            chosen.append(unit)
            uncovered -= unit.files()
    return chosen


def passes(unit: Unit, stamp: Path) -> bool:
    command = [TIDY, "--quiet", str(unit.source), "--", *unit.flags, "-w"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main(cache: Path, files: set[Path]) -> int:
    cache.mkdir(parents=True, exist_ok=True)
    setup = subprocess.check_output([TIDY, "--version"]) + Path(".clang-tidy").read_bytes()
    stamped = [(unit, cache / unit.digest(setup)) for unit in choose(compiled_units() | cuda_units(files), files)]
    changed = [(unit, stamp) for unit, stamp in stamped if not stamp.exists()]
    with ThreadPoolExecutor(int(os.environ.get("LINT_JOBS", os.cpu_count() or 1))) as pool:
        failures = list(pool.map(lambda job: passes(*job), changed)).count(False)
    print(f"clang-tidy: {len(stamped)} files, {len(stamped) - len(changed)} unchanged, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), {Path(name).resolve() for name in sys.argv[2:]}))
