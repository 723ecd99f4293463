"""The Foundry VTT module, packed for the server that hands it out."""

import io
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import json

MANIFEST_PATH = "/foundry/module.json"
ZIP_PATH = "/foundry/vespers.zip"

_FOLDER = Path(__file__).parent / "module"
_MANIFEST = _FOLDER / "module.json"


def manifest(server: str) -> dict[str, Any]:
    fixed = json.decode(_MANIFEST.read_bytes(), type=dict[str, Any])
    return fixed | {"url": server, "manifest": server + MANIFEST_PATH, "download": server + ZIP_PATH}


@lru_cache(maxsize=8)
def packed(server: str) -> bytes:
    files = {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in _FOLDER.rglob("*.*")}
    files["module.json"] = json.format(json.encode(manifest(server)))
    # In the code, not in a world setting, which a GM could point at a page that imitates Vespers.
    files["scripts/server.js"] = b"export const SERVER = %s;\n" % json.encode(server)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            writer.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
