"""QR codes, for a link that has to reach a phone in the same room."""

from io import BytesIO, StringIO

import segno

LONGEST_TEXT = 500
PER_MINUTE = 30


def svg(text: str) -> bytes:
    picture = BytesIO()
    segno.make_qr(text).save(picture, kind="svg", light="white", omitsize=True, xmldecl=False)
    return picture.getvalue()


def blocks(text: str) -> str:
    """Drawn in block characters, which must be shown light on dark."""
    picture = StringIO()
    segno.make_qr(text).terminal(picture, compact=True)
    return picture.getvalue()
