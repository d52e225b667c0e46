"""make_archive.py ARCHIVE PREFIX PLACE=FILE...

Packs each file at its place. Programs, whose place is in bin/, bring the libraries that they load
from the environment at PREFIX, and are made to look for them in ../lib instead.
"""

import gzip
import io
import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path


def libraries_of(program: Path, prefix: Path) -> set[Path]:
    listing = subprocess.run(["ldd", program], check=True, capture_output=True, text=True).stdout
    loaded = (Path(path) for path in re.findall(r"=> (.*) \(0x", listing))
    return {prefix / "lib" / path.name for path in loaded if path.is_relative_to(prefix)}


def relocated(program: Path, prefix: Path) -> bytes:
    old = bytes(prefix / "lib") + b"\0"
    new = b"$ORIGIN/../lib\0".ljust(len(old), b"\0")
    contents = program.read_bytes()
    if contents.count(old) != 1 or len(new) != len(old):
        sys.exit(f"{program}: cannot rewrite its library path")
    return contents.replace(old, new)


def credits(libraries: set[Path], prefix: Path) -> bytes:
    files = {str(path.resolve().relative_to(prefix.resolve())) for path in libraries}
    lines = ["The libraries in lib/ are conda-forge's builds of these packages:\n"]
    for path in sorted((prefix / "conda-meta").glob("*.json")):
        package = json.loads(path.read_text(encoding="utf-8"))
        if files.intersection(package["files"]):
            lines.append(f"{package['name']} {package['version']}, under {package['license']}")
    return "\n".join(lines).encode() + b"\n"


def main() -> None:
    archive, prefix = map(Path, sys.argv[1:3])
    contents: dict[str, bytes] = {}
    libraries: set[Path] = set()
    for argument in sys.argv[3:]:
        place, file = argument.split("=", 1)
        if place.startswith("bin/"):
            libraries |= libraries_of(Path(file), prefix)
            contents[place] = relocated(Path(file), prefix)
        else:
            contents[place] = Path(file).read_bytes()
    contents |= {f"lib/{path.name}": path.read_bytes() for path in libraries}
    contents["share/doc/spirv-morph/LIBRARIES"] = credits(libraries, prefix)
    with (
        gzip.GzipFile(archive, "wb", compresslevel=6, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as tar,
    ):
        for place, data in sorted(contents.items()):
            entry = tarfile.TarInfo(f"spirv-morph/{place}")
            entry.size = len(data)
            entry.mode = 0o755 if place.startswith("bin/") else 0o644
            tar.addfile(entry, io.BytesIO(data))


if __name__ == "__main__":
    main()
