#!/usr/bin/env python3
"""Usage: recheck_findings.py BAZEL_BIN

Tries each reproducer that docs/findings.md lists on the compilers that are installed, and prints
whether its fault is still there. A script runs on the driver that its section names. Assembly runs
the commands of its first lines, with the programs on the PATH or else the build environment's.

It exits with 1 if the page and the folder do not list the same reproducers, or one is not valid.
"""

import collections
import os
import pathlib
import re
import shlex
import shutil
import subprocess
import sys
import tempfile

CHECKOUT = pathlib.Path(__file__).resolve().parents[1]
DRIVERS = {"lavapipe": "vulkan", "SwiftShader": "swiftshader"}
THERE, GONE, CANNOT_TELL, INVALID = "still there", "not shown", "cannot tell", "not valid"
# spirv-morph-run's codes for a mismatch or a failure, for undefined behaviour, and for no end.
FAULTS = (1, 3, 5)
SECONDS = 60


def listed() -> dict[str, str]:
    """The heading over each reproducer."""
    headings: dict[str, str] = {}
    for section in (CHECKOUT / "docs/findings.md").read_text().split("\n## ")[1:]:
        for name in re.findall(r"\(findings/([\w.]+)\)", section):
            headings.setdefault(name, section.splitlines()[0])
    return headings


def run(command: list[str], folder: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 5, "", "")


def is_valid(module: str, folder: str) -> bool:
    return run(["spirv-val", "--target-env", "vulkan1.3", module], folder).returncode == 0


def judged(arguments: list[str], folder: str) -> str:
    code = run(["spirv-morph-run", *arguments], folder).returncode
    return THERE if code in FAULTS else GONE if code == 0 else CANNOT_TELL


def recheck(path: pathlib.Path, heading: str, folder: str) -> str:
    if path.suffix == ".amber":
        driver = next(flag for name, flag in DRIVERS.items() if name in heading)
        return judged([str(path), f"--on={driver}", "--timeout=20s"], folder)
    shutil.copy(path, folder)
    for line in re.findall(r"^;   (.*)", path.read_text(), re.MULTILINE):
        command = shlex.split(line)
        if not shutil.which(command[0]):
            return CANNOT_TELL
        done = run(command, folder)
        if command[0] == "spirv-morph-campaign" and done.returncode == 2:
            # A campaign does not start if the target refuses its only module.
            return THERE if "every original" in done.stderr else CANNOT_TELL
        if command[0] == "spirv-as":
            if done.returncode != 0 or not is_valid("variant.spv", folder):
                return INVALID
        elif done.returncode != 0:
            return THERE
    if not pathlib.Path(folder, "out.spv").exists():
        return GONE
    if not is_valid("out.spv", folder):
        return THERE
    if not heading.startswith("Wrong results"):
        # Such a module was reduced without regard to what it computes, and may be undefined.
        return GONE
    return judged(["variant.spv", "out.spv"], folder)


def printed_by(script: str) -> pathlib.Path:
    return pathlib.Path(subprocess.check_output([CHECKOUT / script], text=True).strip())


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    headings = listed()
    stray = set(headings) ^ set(os.listdir(CHECKOUT / "docs/findings"))
    tally: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as programs:
        for tool in ("run", "campaign"):
            built = pathlib.Path(sys.argv[1], "tools", tool).resolve(strict=True)
            pathlib.Path(programs, f"spirv-morph-{tool}").symlink_to(built)
        environment = printed_by("third_party/environment.sh") / "bin"
        os.environ["PATH"] = f"{programs}:{os.environ['PATH']}:{environment}"
        os.environ["CONDA_PREFIX"] = str(printed_by("third_party/wgpu_native.sh").parents[1])
        for name in sorted(set(headings) - stray):
            with tempfile.TemporaryDirectory() as folder:
                answer = recheck(CHECKOUT / "docs/findings" / name, headings[name], folder)
            tally[answer] += 1
            print(f"{name}: {answer}", flush=True)
    print(", ".join(f"{count} {answer}" for answer, count in tally.most_common()))
    for name in sorted(stray):
        print(f"{name} is in only one of docs/findings.md and docs/findings", file=sys.stderr)
    return 1 if stray or tally[INVALID] else 0


if __name__ == "__main__":
    sys.exit(main())
