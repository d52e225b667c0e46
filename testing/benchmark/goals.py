#!/usr/bin/env python3
"""Usage: goals.py BAZEL_BIN EARLIER_BAZEL_BIN SHADERS RECORDED [ROW...]

Prints the table of goals in docs/performance.md, or the rows whose names contain one of ROW. Each
figure comes from the benchmarks of both builds, which run in turns, so that a change in the
machine's speed meets both alike.
"""

import dataclasses
import functools
import os
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable

# What spirv-fuzz was recorded to make of the small shaders.
PEER_STEPS_PER_SECOND = 4700
SHADER = """#version 450
layout(binding = 0) buffer B { uint x; };
void main() { x += %du; }
"""
COPIES = "cmd:cp {in} {out}"
FIRST_CONSTANT = 770000
# It fails an assertion at the line that the shader's constant names, so each has a bug of its own.
CRASHES = (
    "cmd:sh -c 'line=$(od -An -v -tu4 -w4 {in} | grep -m1 -owE 77[0-9]+) || exit 0; "
    'echo "pass.cc:$line: Assertion failed"; kill -ABRT $$\''
)


@dataclasses.dataclass(frozen=True)
class Row:
    name: str
    goal: str
    # Of //testing/benchmark, or else "interpreter".
    part: str
    # Its group is the figure.
    pattern: str
    rounds: int
    convert: Callable[[float], float] = float


def per_second(milliseconds: float) -> float:
    return 1000 / milliseconds


ROWS = [
    Row("steps per CPU-second, over spirv-fuzz's", "100", "generation", r"(\d+)  shaders", 3,
        lambda steps: steps / PEER_STEPS_PER_SECOND),
    Row("ms for a default run of fuzz", "ratio 0.5", "one-run", r"median ([\d.]+)", 3),
    Row("mutations per CPU-second", "40000", "mutator", r"(\d+) mutations", 3),
    Row("million instructions per CPU-second", "500", "interpreter", r"^all .* ([\d.]+)$", 3),
    Row("our % of a campaign on spirv-opt", "12", "campaign", r"([\d.]+)%  spirv-opt", 1),
    Row("campaign tests per CPU-second, spirv-opt", "ratio 2", "campaign",
        r"^ *([\d.]+) .* spirv-opt", 1, per_second),
    Row("campaign tests per CPU-second, lavapipe", "ratio 2", "campaign",
        r"^ *([\d.]+) .* vulkan", 1, per_second),
]


@functools.cache
def output_of(built: str, part: str, inputs: tuple[str, str], _round: int) -> str:
    command = [f"{built}/testing/benchmark/benchmark", *inputs, part]
    if part == "interpreter":
        command = [f"{built}/execution/interpreter/benchmark", inputs[0]]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def figure(row: Row, output: str) -> float:
    match = re.search(row.pattern, output, re.MULTILINE)
    if not match:
        sys.exit(f"error: no figure for '{row.name}' in:\n{output}")
    return row.convert(float(match[1]))


def print_row(row: Row, builds: tuple[str, str], inputs: tuple[str, str]) -> None:
    rounds = [
        [figure(row, output_of(built, row.part, inputs, turn)) for built in builds]
        for turn in range(row.rounds)
    ]
    now, earlier = (statistics.median(figures) for figures in zip(*rounds))
    print(f"{row.name:42} {earlier:9.1f} {now:9.1f} {now / earlier:6.2f}  {row.goal}", flush=True)


def campaign(built: str, target: str, modules: int, variants: int) -> tuple[float, float]:
    """Its CPU time with that of its children, and its peak memory in MB."""
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        (folder / "in").mkdir()
        for i in range(modules):
            (folder / "in" / f"{i}.comp").write_text(SHADER % (FIRST_CONSTANT + i))
        process = subprocess.Popen(
            [f"{built}/tools/campaign", str(folder / "in"), f"--out={folder / 'out'}", "--seed=1",
             "--jobs=1", "--sources=variants", "--max-transformations=100", f"--target={target}",
             f"--variants={variants}"],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        findings = len(list(folder.glob("out/findings/*")))
        expected = modules if target == CRASHES else 0
        if findings != expected or process.returncode != min(expected, 1):
            sys.exit(f"error: a campaign exited with {process.returncode}, and {findings} findings")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


# The target, and the modules and variants of the smaller campaign and of the larger.
SCALINGS = {
    "modules": (COPIES, (100, 100), (1000, 1000)),
    "findings": (CRASHES, (20, 20), (200, 200)),
    "variants": (COPIES, (10, 500), (10, 5000)),
}


def print_scaling(built: str, what: str) -> None:
    target, *sizes = SCALINGS[what]
    (time, memory), (more_time, more_memory) = (campaign(built, target, *size) for size in sizes)
    print(f"ten times the {what}: {more_time / time:.1f} times the CPU time (goal 11), "
          f"{memory:.0f} MB and then {more_memory:.0f} MB", flush=True)


def main() -> None:
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    built, earlier, shaders, recorded = (os.path.realpath(path) for path in sys.argv[1:5])
    wanted = sys.argv[5:] or [""]
    print(f"{'':42} {'earlier':>9} {'now':>9} {'ratio':>6}  goal")
    for row in ROWS:
        if any(word in row.name for word in wanted):
            print_row(row, (built, earlier), (shaders, recorded))
    for what in SCALINGS:
        if any(word in f"ten times the {what}" for word in wanted):
            print_scaling(built, what)


if __name__ == "__main__":
    main()
