"""Lists of web origins, as operators write them."""

import re

from infra.errors import SetupError

# What `frame-ancestors` can name. Anything else could end the header's directive and start another.
_is_frame_source = re.compile(r"\*|[a-z][a-z0-9+.-]*://(\*|(\*\.)?[a-z0-9_.-]+)(:(\d+|\*))?").fullmatch


def _as_browsers_send(origin: str) -> str:
    """An operator may paste a whole address, but `Origin` has no path, capitals or default port."""
    origin = re.sub(r"(://[^/]*)/.*", r"\1", origin.strip().lower())
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def read_origins(text: str) -> list[str]:
    return [_as_browsers_send(origin) for origin in text.split(",") if origin.strip()]


def framing_origins(frame_origins: str, cors_origins: str) -> list[str]:
    """Those that may frame /embed. CORS takes some forms that framing cannot, and those are left out."""
    listed = read_origins(frame_origins)
    for origin in listed:
        if not _is_frame_source(origin):
            raise SetupError(
                f"VESPERS_FRAME_ORIGINS cannot hold “{origin}”. "
                "Write origins like https://vtt.example.org, with commas between them."
            )
    return list(dict.fromkeys([*listed, *filter(_is_frame_source, read_origins(cors_origins))]))
