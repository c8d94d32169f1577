"""Plants each kind of mistake at each place in a correct program where it applies."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Mutant:
    kind: str
    line: int
    text: str
    rules: frozenset[str]
    lines: frozenset[int]  # where the finding may sit
    name: str = ""  # for a missing statement, which has no line: the variable that the finding must name instead


@dataclass
class Call:
    name: str
    start: int
    end: int
    arguments: list[tuple[int, int]] = field(default_factory=list)


class Program:
    def __init__(self, text: str) -> None:
        self.text = text
        self.kernels = [
            (found.start(), self.closing(text.index("{", found.start())))
            for found in re.finditer(r"__(global|device)__[^;{=]*\)\s*(const\s*)?(override\s*)?\{", text)
        ]

    def closing(self, start: int) -> int:
        depth = 0
        for at in range(start, len(self.text)):
            depth += (self.text[at] in "([{") - (self.text[at] in ")]}")
            if depth == 0:
                return at
        return len(self.text)

    def calls(self, pattern: str) -> Iterator[Call]:
        for found in re.finditer(rf"({pattern})\(", self.text):
            call = Call(found[1], found.start(), self.closing(found.end() - 1) + 1)
            at = first = found.end()
            while at < call.end:
                if self.text[at] == "," or at == call.end - 1:
                    piece = self.text[first:at]
                    call.arguments.append((first + len(piece) - len(piece.lstrip()), at))
                    first = at + 1
                at = self.closing(at) + 1 if self.text[at] in "([{" else at + 1
            yield call

    def at(self, span: tuple[int, int]) -> str:
        return self.text[span[0] : span[1]]

    def lines(self, start: int, end: int) -> frozenset[int]:
        return frozenset(range(self.text.count("\n", 0, start) + 1, self.text.count("\n", 0, end) + 2))

    def in_kernels(self, pattern: str) -> Iterator[tuple[re.Match[str], frozenset[int]]]:
        for start, end in self.kernels:
            for found in re.compile(pattern).finditer(self.text, start, end):
                yield found, self.lines(start, end)

    def mutant(
        self, kind: str, edits: dict[tuple[int, int], str], rules: str, lines: frozenset[int], name: str = ""
    ) -> Mutant:
        text = self.text
        for (start, end), new in sorted(edits.items(), reverse=True):
            text = text[:start] + new + "\n" * (text.count("\n", start, end) - new.count("\n")) + text[end:]
        return Mutant(kind, min(self.lines(*min(edits))), text, frozenset(rules.split()), lines, name)

    def in_call(self, kind: str, call: Call, edits: dict[tuple[int, int], str], rules: str) -> Mutant:
        return self.mutant(kind, edits, rules, self.lines(call.start, call.end))

    def without(self, kind: str, call: Call, rules: str) -> Mutant:
        variable = re.findall(r"\w+", re.sub(r"\(\w+ ?\*+\)|\[.*| \+.*", "", self.at(call.arguments[0])))[-1]
        return self.mutant(kind, {(call.start, call.end): "cudaSuccess"}, rules, frozenset(), variable)


COPIES = "cudaMemcpy(?:2D)?(?:Async)?"


def pointers_of(call: Call) -> list[tuple[int, int]]:
    return [call.arguments[0], call.arguments[2 if "2D" in call.name else 1]]


def copy_mistakes(p: Program) -> Iterator[Mutant]:
    for call in p.calls(COPIES):
        to, source = pointers_of(call)
        for span in (to, source):
            if found := re.fullmatch(r"([\w.]+?)(\.data\(\))?", p.at(span)):
                yield p.in_call("add &", call, {span: "&" + found[1]}, "address-of-pointer")
        yield p.in_call("swap pointers", call, {to: p.at(source), source: p.at(to)}, "copy-direction pitch-mismatch")
        for span in call.arguments:
            if found := re.fullmatch(r"cudaMemcpy(Host|Device)To(?!\1)(\w+)", p.at(span)):
                yield p.in_call("flip direction", call, {span: f"cudaMemcpy{found[2]}To{found[1]}"}, "copy-direction")
        if "2D" in call.name:
            first, second, height = call.arguments[1], call.arguments[3], call.arguments[5]
            yield p.in_call("swap pitches", call, {first: p.at(second), second: p.at(first)}, "pitch-mismatch")
            yield p.in_call("height in bytes", call, {height: p.at(height) + " * sizeof(int)"}, "pitch-mismatch")
        else:
            size = call.arguments[2]
            yield p.in_call("copy too much", call, {size: p.at(size) + " + 16"}, "copy-overrun size-mismatch")


def size_mistakes(p: Program) -> Iterator[Mutant]:
    rules = "size-mismatch pitch-mismatch"
    for call in p.calls(rf"{COPIES}|cudaMalloc\w*|cudaMemset|\bmalloc"):
        for found in re.compile(r" \* sizeof\([\w *]+\)").finditer(p.text, call.start, call.end):
            yield p.in_call("drop sizeof", call, {found.span(): ""}, rules)
            if re.search(r"double|long|\*\)", found[0]):
                yield p.in_call("wrong sizeof", call, {found.span(): " * sizeof(float)"}, rules)
    for call in p.calls("cudaMemset"):
        if p.at(call.arguments[1]) == "0":
            yield p.in_call("memset value", call, {call.arguments[1]: "1"}, "memset-value")


def lifetime_mistakes(p: Program) -> Iterator[Mutant]:
    for call in p.calls("cudaMalloc(?:Host|Managed)?"):
        yield p.without("remove allocation", call, "unallocated-pointer")
        size = call.arguments[1]
        yield p.in_call("allocate too much", call, {size: f"({p.at(size)}) * (1ull << 40)"}, "out-of-memory")
        if found := re.fullmatch(r"(?:\(void ?\*\*\))?&(\w+)", p.at(call.arguments[0])):
            yield p.in_call("drop &", call, {call.arguments[0]: f"(void**){found[1]}"}, "address-of-pointer")
    for call in p.calls("cudaFree(?:Host)?"):
        whole = (call.start, call.end)
        yield p.in_call("free twice", call, {whole: f"({p.at(whole)}, {p.at(whole)})"}, "invalid-free")
        other = "cudaFree" if call.name == "cudaFreeHost" else "cudaFreeHost"
        yield p.in_call("wrong free", call, {(call.start, call.start + len(call.name)): other}, "invalid-free")
    for call in p.calls("cudaMemcpy"):
        whole = (call.start, call.end)
        if "DeviceToHost" in p.at(whole) and re.fullmatch(r"[\w.]+", p.at(call.arguments[1])):
            early = f"(cudaFree({p.at(call.arguments[1])}), {p.at(whole)})"
            yield p.in_call("free early", call, {whole: early}, "use-after-free")
    for call in p.calls(f"{COPIES}|cudaMemset"):
        if call.name == "cudaMemset" or "HostToDevice" in p.at((call.start, call.end)):
            yield p.without("remove upload", call, "uninitialized-read unallocated-pointer")


def launch_mistakes(p: Program) -> Iterator[Mutant]:
    uploads = {
        p.at(pointers_of(c)[0]): p.at(pointers_of(c)[1])
        for c in p.calls(COPIES)
        if "HostToDevice" in p.at((c.start, c.end))
    }
    for call in p.calls(r"<<<[^;]*?>>>"):
        yield p.in_call(
            "too many threads", call, {(call.start, call.start + len(call.name)): "<<<1, 1056>>>"}, "invalid-launch"
        )
        for span in call.arguments:
            if p.at(span) in uploads:
                yield p.in_call("host pointer to kernel", call, {span: uploads[p.at(span)]}, "host-pointer-on-device")
        if found := re.compile(r"\((\w+) \+ [\w -]+\) /").match(p.text, call.start + 3):
            lines = frozenset(range(min(p.lines(call.start, call.end)), p.text.count("\n") + 2))
            yield p.mutant(
                "round grid down", {found.span(): found[1] + " /"}, "uninitialized-read invalid-launch", lines
            )
    for call in p.calls("cuda(?:Device|Stream|Event)Synchronize"):
        lines = p.lines(call.start, len(p.text))
        yield p.mutant("remove sync", {(call.start, call.end): "cudaSuccess"}, "missing-sync api-error", lines)


def kernel_mistakes(p: Program) -> Iterator[Mutant]:
    bounds = "kernel-out-of-bounds padding-access"
    for found, lines in p.in_kernels(r"__syncthreads\(\);"):
        yield p.mutant("remove barrier", {found.span(): ";"}, "shared-race", lines)
    for found, lines in p.in_kernels(r"if \((\w+) >= \w+\) return;"):
        yield p.mutant("remove guard", {found.span(): ""}, bounds, lines)
    for found, lines in p.in_kernels(r"if \((\w+ < \w+)[) ]"):
        yield p.mutant("remove guard", {found.span(1): "true"}, bounds, lines)
    for found, lines in p.in_kernels(r"for \([^;]*; \w+ (<) \w+;"):
        yield p.mutant("loop one too far", {found.span(1): "<="}, bounds, lines)
    for found, lines in p.in_kernels(r"\((?:const )?char ?\*\)(?=[\w.]+ \+ [\w.]+ \* (\w+\.)?pitch)"):
        yield p.mutant("pitch in elements", {found.span(): ""}, "pitch-mismatch", lines)


PLANTERS: list[Callable[[Program], Iterator[Mutant]]] = [
    copy_mistakes,
    size_mistakes,
    lifetime_mistakes,
    launch_mistakes,
    kernel_mistakes,
]


def mutants_of(text: str) -> list[Mutant]:
    program = Program(text)
    return [mutant for plant in PLANTERS for mutant in plant(program)]
