"""Writes a header with the report's style and script, and the hash by which its policy names the script.

embed_page.py HEADER STYLE SCRIPT
"""

import base64
import hashlib
import pathlib
import sys


def main(header: str, style: str, script: str) -> None:
    code = pathlib.Path(script).read_bytes()
    constants = {
        "kPageStyle": pathlib.Path(style).read_bytes(),
        "kPageScript": code,
        "kPageScriptHash": base64.b64encode(hashlib.sha256(code).digest()),
    }
    lines = [b"#pragma once", b"namespace morph::campaign {"]
    lines += [b'inline constexpr char %s[] = R"text(%s)text";' % (n.encode(), text) for n, text in constants.items()]
    pathlib.Path(header).write_bytes(b"\n".join(lines + [b"}", b""]))


if __name__ == "__main__":
    main(*sys.argv[1:])
