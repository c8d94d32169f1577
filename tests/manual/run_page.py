#!/usr/bin/env python3
"""Run the commands of a page of the manual, in order, with an installed memlane and a folder of a user's files.

A command that cannot run as written gets the stand-in below, and the output says which and why.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from page_commands import ROOT, Command, commands_in, files_in, links_in

HERE = Path(__file__).resolve().parent
TOOL_IS_MISSING = 77
NEEDS_DPKG = f"command -v dpkg >/dev/null || exit {TOOL_IS_MISSING}; "

# What matches, what replaces it, and why. The first that matches applies.
STAND_INS = [
    (r"^\./run test|^ctest(?! --preset)", "ctest --show-only --no-tests=error", "only listed: it runs this test"),
    (r"^\./run bench (\S+).*", r'grep -q "(\1 " "$ROOT/tests/benchmarks/CMakeLists.txt"', "only looked up: slow"),
    (r"^\./run (build|bench)$", r'grep -q "^  \1)" "$ROOT/run"', "only looked up: it builds"),
    (r"^\./run package$", NEEDS_DPKG + 'cpack --config "$BUILD/CPackConfig.cmake" -B build/packages', "built already"),
    (r"^\./run", "memlane", "built already"),
    (r"^sudo apt install", NEEDS_DPKG + "apt-get --simulate install", "simulated: it needs root"),
    (r"^memlane doctor --fetch-nvcc", r"PATH=$PWD/offline:$PATH \g<0>", "with no download: it needs the network"),
    (r"^cmake --install build", 'cmake --install "$BUILD"', "built already"),
    (r"^c\w+ .*--preset (\S+).*", r"""cmake -S "$ROOT" --list-presets=all | grep '"\1"'""", "only looked up: slow"),
    (r"^ninja -C build", 'ninja -C "$BUILD" -t query', "only looked up: it builds"),
    (r"^build/(\S+).*", r'ninja -C "$BUILD" -t query \1', "only looked up: it rewrites the project's files"),
    (r"^((?:\.ci|cmake|docs|tests)/\S+).*", r'test -x "$ROOT/\1"', "only looked up: it works on the whole project"),
    (r"^mpirun -n \d+", "", "as one process: it needs MPI"),
    (r"^nvcc", '"$NVCC"', "by its path"),
]
PLACEHOLDERS = {
    r" \[[A-Z][^]]*\]": "",
    r"\bARGUMENTS\b": "--version",
    r"\bFILE\b|\bRUN\.mlane": "run.mlane",
    r"\bRULE\b": "pitch-mismatch",
    r"lesson:NAME": "lesson:deep-copy",
}
# Files that take time to make, so only the pages that name them get them.
RECIPES = {
    "run.mlane": "memlane run --device emulated -o run.mlane program.cu",
    "a.out": '"$NVCC" -g program.cu',
    "app": 'make NVCC="$NVCC"',
}
# The real window opens, and quits once it is still.
WINDOW = """#!/bin/sh
[ "$1" = export ] || set -- "${@:-open}" --screenshot window.png
exec "$0.real" "$@"
"""
LACKS_EQUIPMENT = re.compile(r"needs a GPU, and |no GPU to use|only on a GPU|cannot find the program mpirun")
FINDING = re.compile(r": error: .*\[[a-z-]+\]$", re.MULTILINE)


class Desk:
    """A user's home, with memlane installed and the files that the pages speak of."""

    def __init__(self, home: Path, build: Path, nvcc: str) -> None:
        self.folder = home / "desk"
        shutil.copytree(HERE / "desk", self.folder)
        shutil.copytree(ROOT / "tests/cases", self.folder / "tests/cases")
        shutil.copy(ROOT / "resources/lessons/08-pitch-and-padding.cu", self.folder / "program.cu")
        (self.folder / "CTestTestfile.cmake").write_text(f'subdirs("{build}")\n')
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")} | {
            "BUILD": str(build),
            "HOME": str(home),
            "NVCC": nvcc,
            "PATH": f"{home}/memlane/bin:{os.environ['PATH']}",
            "QT_QPA_PLATFORM": "offscreen",
            "ROOT": str(ROOT),
            "XDG_CACHE_HOME": str(build / "tests/manual/cache"),
        }
        self.shell('cmake --install "$BUILD" --prefix ~/memlane').check_returncode()
        window = home / "memlane/bin/memlane-gui"
        window.rename(window.with_suffix(".real"))
        window.write_text(WINDOW)
        window.chmod(0o755)

    def shell(self, script: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def provide_for(self, script: str) -> None:
        for name, recipe in RECIPES.items():
            is_named = {name, f"./{name}"} & set(script.split())
            if is_named and "--build" not in script and not (self.folder / name).exists():
                self.shell(recipe)


def script_for(command: Command) -> tuple[str, str]:
    """What to run, and why if that is not what the page says."""
    script = command.text
    for placeholder, value in PLACEHOLDERS.items():
        script = re.sub(placeholder, value, script)
    # Prose names a command, as in `memlane run -o`, without the files that it would need.
    name = re.fullmatch(r"memlane (?!doctor|explain|lessons$)([a-z]+)([ a-z-]*)", script)
    if name and command.in_prose:
        options = "".join(f" && grep -qwe {word} help.txt" for word in name[2].split())
        return f"memlane {name[1]} --help >help.txt{options}", "only a name: looked up in --help"
    for pattern, replacement, reason in STAND_INS:
        if re.search(pattern, script):
            return re.sub(pattern, replacement, script, count=1), reason
    return script, ""


def holds(desk: Desk, command: Command) -> bool:
    script, remark = script_for(command)
    desk.provide_for(script)
    done = desk.shell(script)
    missing = [line for line in command.prints if line not in done.stdout.splitlines()]
    if done.returncode == TOOL_IS_MISSING:
        verdict, remark = "NOT RUN", "it needs Debian's tools"
    elif done.returncode == 2 and LACKS_EQUIPMENT.search(done.stdout):
        verdict, remark = "NOT RUN", "it needs a GPU or MPI; its arguments were accepted"
    elif not missing and (done.returncode == 0 or (done.returncode == 1 and FINDING.search(done.stdout))):
        verdict = "stand-in" if remark else "ran"
    else:
        verdict, remark = "FAILED", f"status {done.returncode}, lacking {missing}:\n{done.stdout}"
    print(f"{verdict:9}{command.text}" + (f"  ({remark})" if remark else ""), flush=True)
    return verdict != "FAILED"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("build", type=Path)
    parser.add_argument("nvcc")
    arguments = parser.parse_args()
    page = arguments.page.read_text()
    broken = [link for link in links_in(page) if not (arguments.page.parent / link).exists()]
    for link in broken:
        print(f"FAILED   the link to {link}")
    commands = {command.text: command for command in commands_in(page)}
    with tempfile.TemporaryDirectory() as home:
        desk = Desk(Path(home), arguments.build.resolve(), arguments.nvcc)
        for name, text in files_in(page).items():
            (desk.folder / name).write_text(text)
        results = [holds(desk, command) for command in commands.values()]
    return 0 if all(results) and not broken else 1


if __name__ == "__main__":
    sys.exit(main())
