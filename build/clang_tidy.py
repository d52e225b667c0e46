"""Runs clang-tidy on sources that have the same flags: clang_tidy.py SOURCE... -- COMPILER FLAG...

A run spends some 3 s on the library headers, and a tenth of that on a typical source. So sources are
joined into one file. Those that fail there, if only because their private names clash, are split off
and tried again. Only a source that fails alone is reported.
"""

import bisect
import itertools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# A source with all its code in one anonymous namespace, as plugins and tests have.
_ALL_PRIVATE = re.compile(
    r"^(namespace morph\S* \{)(\nnamespace \{\n(?:(?!^\}  // namespace$).)*"
    r"^\}  // namespace\n)(?=\}  // namespace morph\S*\n\Z)",
    re.MULTILINE | re.DOTALL,
)
_USING = re.compile(r"^ *using [\w:]*::(\w+);", re.MULTILINE)


def _run(*command: str) -> str:
    """Returns nothing on success, since a clean run still counts the warnings that it hid."""
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    return f"{done.stdout}{command[0]} ended with {done.returncode}\n" if done.returncode else ""


def _tidy(source: str, command: list[str]) -> str:
    prefix = Path(command[0]).parents[1]
    return _run(
        f"{prefix}/bin/clang-tidy",
        "--quiet",
        "--config-file=.clang-tidy",
        source,
        "--",
        *command[1:],
        "--target=x86_64-conda-linux-gnu",
        f"--sysroot={prefix}/x86_64-conda-linux-gnu/sysroot",
    )


def _part(index: int, text: str) -> str:
    text = _ALL_PRIVATE.sub(rf"\1 namespace file{index} {{\2}}\n", text)
    text = re.sub(r"^int main\(", f"int main{index}(", text, flags=re.MULTILINE)
    # A directive makes readability-duplicate-include forget the previous source's includes.
    return f"#define MORPH_FILE_{index}\n{text}\n"


def _has_unused_using(text: str) -> bool:
    """Another source's use of the name would hide this from misc-unused-using-decls."""
    code = re.sub(r"(#include|//).*", "", text)
    return any(len(re.findall(rf"\b{name}\b", code)) == 1 for name in _USING.findall(code))


def _suspects(sources: list[str], command: list[str]) -> set[str]:
    """The sources that fail when joined, or all of them if the errors name none."""
    texts = [Path(source).read_text(encoding="utf-8") for source in sources]
    if unused := {source for source, text in zip(sources, texts) if _has_unused_using(text)}:
        return unused
    parts = [_part(index, text) for index, text in enumerate(texts)]
    # The text is copied, and not included, because some checks look only at the main file.
    with tempfile.NamedTemporaryFile("w", suffix=".cc", encoding="utf-8") as joined:
        joined.write("".join(parts))
        joined.flush()
        errors = _tidy(joined.name, [*command, "-ferror-limit=0"])
    if not errors:
        return set()
    ends = list(itertools.accumulate(part.count("\n") for part in parts))
    lines = re.findall(rf"{re.escape(joined.name)}:(\d+):\d+: error", errors)
    return {sources[bisect.bisect_left(ends[:-1], int(line))] for line in lines} or set(sources)


def findings(sources: list[str], command: list[str]) -> str:
    """What clang-tidy says of the sources. `command` is the compiler and its flags."""
    if len(sources) == 1:
        return _tidy(sources[0], command)
    suspects = _suspects(sources, command)
    if not suspects:
        return ""
    if len(suspects) == len(sources):
        suspects = set(sources[::2])
    others = [source for source in sources if source not in suspects]
    return findings(others, command) + findings(sorted(suspects), command)


if __name__ == "__main__":
    split = sys.argv.index("--")
    sys.exit(findings(sys.argv[1:split], sys.argv[split + 1 :]) or None)
