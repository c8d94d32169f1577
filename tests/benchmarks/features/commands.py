#!/usr/bin/env python3
"""Times each command on a small input and on one ten times as large, and prints a Markdown table.

Arguments keep only the rows whose names contain one of them. CLOCK=cpu gives processor time, for a busy machine.
"""

import array
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from pathlib import Path

TILES = str(Path(__file__).resolve().with_name("tiles.cu"))
EMULATED = ["--device", "emulated"]
SERIAL = count()


@dataclass
class Row:
    name: str
    small: str  # what the small input is
    command: Callable[[int], list[str]]  # from the scale, 1 or 10; it makes the input first
    status: int = 0


def execute(words: list[str], status: int) -> tuple[float, int]:
    """Returns the seconds that memlane took, and the most bytes that one of its processes held."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        with subprocess.Popen(["memlane", *words], stdout=subprocess.DEVNULL, stderr=errors) as process:
            _, ending, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        if os.waitstatus_to_exitcode(ending) != status:
            errors.seek(0)
            sys.exit(f"memlane {' '.join(words)} did not end with status {status}:\n{errors.read().decode()}")
    return usage.ru_utime + usage.ru_stime if os.getenv("CLOCK") == "cpu" else elapsed, usage.ru_maxrss * 1024


def run_tiles(tiles: int = 1, side: int = 16, passes: int = 1) -> list[str]:
    return ["run", *EMULATED, "-o", f"{tiles}-{side}-{passes}.mlane", TILES, "--", str(tiles), str(side), str(passes)]


@cache
def trace(tiles: int = 1, side: int = 16, passes: int = 1) -> str:
    words = run_tiles(tiles, side, passes)
    execute(words, 1)
    return words[words.index("-o") + 1]


def new_source(stages: int) -> str:
    """A program that no cache has seen, with a kernel and a captioned copy for each stage."""
    text = f"//: Title: Stages\nconst long salt = {time.time_ns()};\n"
    text += "".join(f"__global__ void add{i}(int* v) {{ v[threadIdx.x] += {i}; }}\n" for i in range(stages))
    text += "int main() {\n  int v[6] = {};\n  int* gpu;\n  cudaMalloc(&gpu, sizeof v);\n"
    for i in range(stages):
        text += f"  cudaMemcpy(gpu, v, sizeof v, cudaMemcpyHostToDevice);\n  add{i}<<<1, 6>>>(gpu);\n"
        text += "  //: The first is now {v[0]}.\n  cudaMemcpy(v, gpu, sizeof v, cudaMemcpyDeviceToHost);\n"
    path = Path(f"stages{next(SERIAL)}.cu")
    path.write_text(text + "  cudaFree(gpu);\n}\n")
    return str(path)


@cache
def lesson(slides: int) -> str:
    execute(["lessons", "record", new_source(slides), "-o", f"{slides}.mlesson"], 0)
    return f"{slides}.mlesson"


@cache
def sparse_matrix(rows: int) -> str:
    with Path(f"{rows}.mtx").open("w") as file:
        file.write(f"%%MatrixMarket matrix coordinate real general\n{rows} {rows} {rows * 10}\n")
        for row in range(rows):
            file.writelines(f"{row + 1} {(row + k * 97) % rows + 1} {random.random():.9f}\n" for k in range(10))
    return file.name


@cache
def table(rows: int, extension: str) -> str:
    with Path(f"{rows}.{extension}").open("wb") as file:
        if extension == "npy":
            header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, 500), }}".ljust(117) + "\n"
            file.write(b"\x93NUMPY\x01\x00\x76\x00" + header.encode())
        for _ in range(rows):
            values = array.array("d", (round(random.random(), 6) for _ in range(500)))
            line = {"csv": ",", "txt": " "}.get(extension, "").join(map(str, values)) + "\n"
            file.write(values.tobytes() if extension == "npy" else line.encode())
    return file.name


@cache
def symmetric_matrix(entries: int) -> str:
    rows = range(round(entries**0.5))
    path = Path(f"symmetric{entries}.csv")
    path.write_text("".join(",".join(str((r * c + r + c) % 19) for c in rows) + "\n" for r in rows))
    return str(path)


def report(options: list[str], scale: int) -> list[str]:
    return ["report", trace(passes=2000 * scale), *options]


def eigen(entries: int, scale: int) -> list[str]:
    return ["eigen", *EMULATED, symmetric_matrix(entries * scale)]


def export_run(extension: str, scale: int) -> list[str]:
    return ["export", trace(tiles=500 * scale), "--step", "finding", "-o", f"run.{extension}"]


def export_lesson(extension: str, scale: int) -> list[str]:
    return ["export", lesson(3 * scale), "--step", "all", "-o", f"lesson.{extension}"]


def read_table(extension: str, scale: int) -> list[str]:
    return ["diagonal", *EMULATED, table(200 * scale, extension)]


def round_trip(host: str, device: str, scale: int) -> list[str]:
    return ["lab", *EMULATED, "--rows", str(300 * scale), "--columns", "300", "--host", host, "--layout", device]


def rows() -> Iterator[Row]:
    yield Row("`run`, new source", "5 kernels", lambda n: ["run", *EMULATED, new_source(5 * n)])
    trace()  # builds the program
    yield Row("`run`, many steps", "6,000 steps", lambda n: run_tiles(passes=2000 * n), 1)
    yield Row("`run`, many blocks", "1,500 blocks", lambda n: run_tiles(tiles=500 * n), 1)
    yield Row("`run`, large blocks", "1 MB each", lambda n: run_tiles(side=round(500 * n**0.5)), 1)
    yield Row("`report`, many blocks", "1,500 blocks", lambda n: ["report", trace(tiles=500 * n)], 1)
    for options in [], ["--steps"], ["--json", "out"], ["--sarif", "out"]:
        yield Row(f"`{' '.join(['report', *options[:1]])}`", "6,000 steps", partial(report, options), 1)
    for extension in "png", "svg":
        yield Row(f"`export` a finding, {extension.upper()}", "1,500 blocks", partial(export_run, extension))
    yield Row("`export` a run, PDF", "1,500 blocks", lambda n: ["export", trace(tiles=500 * n), "-o", "run.pdf"])
    for extension in ["png", "svg", "pdf", "gif", "html"] + (["mp4"] if shutil.which("ffmpeg") else []):
        yield Row(f"`export` a lesson, {extension.upper()}", "3 slides", partial(export_lesson, extension))
    yield Row("`lessons record`", "3 slides", lambda n: ["lessons", "record", new_source(3 * n)])
    yield Row("`lessons join`", "3 lessons", lambda n: ["lessons", "join", *[lesson(3)] * 3 * n, "-o", "j.mlesson"])
    for host, device in ("flat", "pitched"), ("jagged", "jagged"), ("column-major", "csr"):
        yield Row(f"`lab`, {host} to {device}", "300 × 300", partial(round_trip, host, device))
    yield Row(
        "`diagonal`, Matrix Market", "100,000 entries", lambda n: ["diagonal", *EMULATED, sparse_matrix(10000 * n)]
    )
    for extension, name in ("npy", "NPY"), ("csv", "CSV"), ("txt", "text"):
        yield Row(f"`diagonal`, {name}", "100,000 entries", partial(read_table, extension))
    for name, entries in ("own kernel", 400), ("library", 40000):
        yield Row(f"`eigen`, {name}", f"{entries:,} entries", partial(eigen, entries))
    yield Row("`lessons`", "", lambda _: ["lessons"])
    yield Row("`explain`", "", lambda _: ["explain", "leak"])
    yield Row("`doctor`", "", lambda _: ["doctor"])


def measure(row: Row, scale: int) -> tuple[float, int]:
    """The median of up to five runs, or of as many as start within a second."""
    runs: list[tuple[float, int]] = []
    while len(runs) < 5 and sum(seconds for seconds, _ in runs) < 1:
        runs.append(execute(row.command(scale), row.status))
    return statistics.median(seconds for seconds, _ in runs), runs[-1][1]


def main() -> None:
    random.seed(1)
    print("| Command | Small input | Small, ms | Ten times, ms | Growth | Peak memory, MB |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = os.environ["XDG_CONFIG_HOME"] = folder
        for row in rows():
            if sys.argv[1:] and not any(word in row.name for word in sys.argv[1:]):
                continue
            small, peak = measure(row, 1)
            growth = " | "
            if row.small:
                large, peak = measure(row, 10)
                growth = f"{large * 1000:,.0f} | {large / small:.1f}×"
            print(f"| {row.name} | {row.small} | {small * 1000:,.0f} | {growth} | {peak / 1e6:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
