"""measure_crashes.py REDUCER [--against=SPIRV_REDUCE] CASE...

Reduces modules on which spirv-opt crashes or writes an invalid module, and prints the sizes, the calls
of the test and the CPU time. A case is a reproducer from docs/findings/, or MODULE.spv:FLAG,FLAG.
SPIRV-Tools' programs must be on the PATH.
"""

import argparse
import re
import resource
import shlex
import shutil
import statistics
import struct
import subprocess
import tempfile
from pathlib import Path

# Counts the calls, and ends a spirv-opt that hangs on a candidate.
PROLOGUE = "#!/bin/sh\necho >>calls\nulimit -t 1\n"


def prepare(case: str, module: Path) -> list[str] | None:
    """Writes the module, and gives spirv-opt's flags if the case is one for spirv-opt."""
    path, _, flags = case.partition(":")
    if flags:
        shutil.copy(path, module)
        return flags.split(",")
    text = Path(path).read_text(encoding="utf-8")
    assemble = re.search(r"; +(spirv-as .*) \S+ -o variant.spv", text)
    optimise = re.search(r"; +spirv-opt (.*) variant.spv", text)
    if not assemble or not optimise:
        return None
    subprocess.run([*assemble[1].split(), path, "-o", module], check=True)
    return optimise[1].split()


def test_for(flags: list[str], folder: Path) -> tuple[str, str] | None:
    """The symptom and a script that looks for it: the same signal, or the same complaint."""
    optimise = f'spirv-opt {shlex.join(flags)} "$1" -o out.spv 2>/dev/null'
    validate = "spirv-val --target-env vulkan1.3 out.spv 2>&1"

    def run(script: str) -> subprocess.CompletedProcess[str]:
        command = ["sh", "-c", script + "; exit $?", "sh", "in.spv"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)

    status = run(optimise).returncode
    if status > 128:
        return "crash", f"{optimise}\n[ $? = {status} ]"
    complaint = run(validate).stdout.partition("\n")[0]
    if status != 0 or not complaint:
        return None
    words = re.split(r"'[^']*'|\d+", re.sub(r"^error: (line \d+: )?", "", complaint))
    pattern = "*".join(map(shlex.quote, words))
    return "invalid", f"{optimise} || exit 1\ncase $({validate}) in *{pattern}*) ;; *) exit 1;; esac"


def instructions(module: Path) -> int:
    words = [word for (word,) in struct.iter_unpack("<I", module.read_bytes())]
    count, place = 0, 5
    while place < len(words):
        count, place = count + 1, place + (words[place] >> 16)
    return count


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def reduce(program: Path, folder: Path) -> tuple[int, int, float]:
    """Instructions, calls and CPU seconds, the test's included."""
    (folder / "calls").write_text("")
    start = cpu_seconds()
    command = [str(program.absolute()), "in.spv", "-o", "small.spv", "--", "./test.sh"]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    seconds = cpu_seconds() - start
    subprocess.run(["./test.sh", "small.spv"], cwd=folder, capture_output=True, check=True)
    size = instructions(folder / "small.spv")
    (folder / "small.spv").rename(folder / f"{program.name}.spv")
    return size, (folder / "calls").stat().st_size - 1, seconds


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("reducer", type=Path)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for each case's files")
    parser.add_argument("cases", nargs="+")
    options = parser.parse_args()
    programs = [options.reducer] + ([options.against] if options.against else [])
    results: dict[Path, list[tuple[int, int, float]]] = {program: [] for program in programs}
    with tempfile.TemporaryDirectory() as scratch:
        for case in options.cases:
            name = Path(case.partition(":")[0]).stem[-28:]
            folder = (options.keep or Path(scratch)) / name
            folder.mkdir(parents=True, exist_ok=True)
            flags = prepare(case, folder / "in.spv")
            test = test_for(flags, folder) if flags else None
            if not test:
                print(f"{name:28} no crash and no invalid output")
                continue
            (folder / "test.sh").write_text(f"{PROLOGUE}{test[1]}\n")
            (folder / "test.sh").chmod(0o755)
            line = f"{name:28} {test[0]:8} {instructions(folder / 'in.spv'):5}"
            for program in programs:
                results[program].append(reduce(program, folder))
                line += " | {:4} in {:4} calls, {:5.1f} s".format(*results[program][-1])
            print(line, flush=True)
    for program, rows in results.items():
        sizes, calls, seconds = zip(*rows)
        print(
            f"{program.name}: median {statistics.median(sizes)}, worst {max(sizes)}, "
            f"{sum(calls)} calls, {sum(seconds):.1f} s"
        )


if __name__ == "__main__":
    main()
