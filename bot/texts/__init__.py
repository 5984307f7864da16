"""Everything that the bot says. Phrases shared with pictures and documents are in `napsi_core.report.wording`."""

from napsi_core.language import Phrase

Text = str | Phrase


def lines(*parts: Text) -> str:
    return "\n".join(str(part) for part in parts if part)


def paragraphs(*parts: Text) -> str:
    return "\n\n".join(str(part) for part in parts if part)
