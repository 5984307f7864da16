"""Everything that the bot says. Phrases shared with pictures and documents are in `napsi_core.report.wording`."""


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
