"""Writes modules as C++ data: embed.py SOURCE MODULE..."""

import struct
import sys
from pathlib import Path


def entry(path: Path) -> str:
    words = ",".join(str(word) for (word,) in struct.iter_unpack("<I", path.read_bytes()))
    return f'{{"{path.name}", {{{words}}}}},\n'


def main() -> None:
    source, *modules = map(Path, sys.argv[1:])
    entries = "".join(map(entry, sorted(modules)))
    source.write_text(
        '#include "examples/bundled.h"\n'
        f"std::vector<morph::Example> morph::BundledExamples() {{ return {{\n{entries}}}; }}\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
