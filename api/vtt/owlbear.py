"""The Owlbear Rodeo extension: a manifest that names /embed as its popover."""

from typing import Any

MANIFEST_PATH = "/owlbear/manifest.json"
ICON_PATH = "/owlbear/icon.svg"

# One colour, since Owlbear tints an action's icon to suit its theme.
ICON = (
    b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" width="24" height="24">'
    b'<path fill="#edc06a" fill-rule="evenodd" '
    b'd="M4 23V12Q4 4 12 1q8 3 8 11v11zM11 7v3H8v2h3v8h2v-8h3v-2h-3V7z"/></svg>'
)


def manifest(server: str) -> dict[str, Any]:
    """Addresses are whole, since Owlbear would resolve a path without the server's prefix."""
    icon = server + ICON_PATH
    return {
        "name": "Vespers",
        "version": "1.0.0",
        "manifest_version": 1,
        "description": "Play at a Vespers table, with its board, its dice and your own secrets.",
        "icon": icon,
        "action": {
            "title": "Vespers",
            "icon": icon,
            "popover": f"{server}/embed",
            "width": 480,
            "height": 720,
        },
    }
