"""Naming a session by its browser and system."""

import re
from functools import lru_cache

from anyio import to_thread

# The parser tries some hundreds of patterns on it. Real browsers name themselves well within this.
LONGEST_USER_AGENT = 300
_LONGEST_NAME = 40
_PLAINER = {
    "Chrome Mobile": "Chrome",
    "Chrome Mobile iOS": "Chrome",
    "Edge Mobile": "Edge",
    "Firefox Mobile": "Firefox",
    "Firefox iOS": "Firefox",
    "Mobile Safari": "Safari",
    "Chrome Mobile WebView": "An app's browser",
    "Mobile Safari UI/WKWebView": "An app's browser",
    "Mac OS X": "macOS",
}


def bounded(user_agent: str) -> str:
    return re.sub(r"[^ -~]", "", user_agent[:LONGEST_USER_AGENT])


@lru_cache(4096)
def device_name(user_agent: str) -> str | None:
    import ua_parser  # Loading its patterns takes a third of a second.

    parts = ua_parser.parse_user_agent(user_agent), ua_parser.parse_os(user_agent)
    browser, system = (
        _PLAINER.get(part.family, part.family[:_LONGEST_NAME]) if part else None for part in parts
    )
    return f"{browser or 'A browser'} on {system}" if system else browser


async def device_names(user_agents: dict[str, str]) -> dict[str, str | None]:
    return await to_thread.run_sync(lambda: {key: device_name(text) for key, text in user_agents.items()})
