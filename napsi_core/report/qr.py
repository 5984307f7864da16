"""A link as a QR code."""

from io import BytesIO

import segno


def qr_picture(link: str) -> bytes:
    """A PNG, large enough to print and to survive Telegram's compression."""
    file = BytesIO()
    segno.make_qr(link, error="m").save(file, kind="png", scale=20)
    return file.getvalue()
