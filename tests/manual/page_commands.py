"""Find the commands, files and links in a page of Markdown."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)
BLOCK_OR_SPAN = re.compile(rf"{FENCE.pattern}|`([^`]+)`", FENCE.flags)
TOOLS = {"cmake", "cpack", "ctest", "git", "memlane", "mpirun", "ninja", "nvcc", "sudo"}


@dataclass
class Command:
    text: str
    in_prose: bool = False
    prints: list[str] = field(default_factory=list)


def is_command(span: str) -> bool:
    first, *rest = span.split()
    is_script = "/" in first and (ROOT / first).is_file() and (ROOT / first).read_bytes().startswith(b"#!")
    return is_script or first == "memlane" or (first in TOOLS and any(not word.startswith("-") for word in rest))


def is_whole(script: str) -> bool:
    return not script.endswith("\\\n") and subprocess.run(["bash", "-nc", script], capture_output=True).returncode == 0


def statements(block: str) -> Iterator[Command]:
    script = ""
    for line in block.splitlines(keepends=True):
        script += line
        if is_whole(script):
            if statement := re.sub(r"(^|\s+)# .*", "", script).strip():
                yield Command(statement)
            script = ""
    if script:
        raise ValueError(f"this is no whole command: {script}")


def sessions(block: str) -> Iterator[Command]:
    for session in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        text, *output = session.splitlines()
        yield Command(text, prints=[line for line in output if line != "..."])


def commands_in(page: str) -> Iterator[Command]:
    for _, language, block, span in BLOCK_OR_SPAN.findall(page):
        if language == "sh":
            yield from statements(block)
        elif language == "console":
            yield from sessions(block)
        elif not language and re.search(r"^ *(memlane \w|\./run)", block, re.MULTILINE):
            raise ValueError(f"mark this block as sh or console:\n{block}")
        elif (text := re.sub(r"^[A-Z_]+=\S+ ", "", " ".join(span.split()))) and is_command(text):
            yield Command(text, in_prose=True)


def files_in(page: str) -> dict[str, str]:
    """The blocks whose first line is a comment with a file's name."""
    named = ((re.match(r"(?:#|//) ([\w-]+\.\w+)\n", block), block) for _, _, block in FENCE.findall(page))
    return {name[1]: block for name, block in named if name}


def links_in(page: str) -> list[str]:
    """The files that it links to."""
    return re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK_OR_SPAN.sub("", page))
