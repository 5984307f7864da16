"""Greeting, help, terms and privacy."""

from datetime import date

from bot.texts import lines, paragraphs
from napsi_core.report.wording import CAVEAT, count, day

MENU = {
    "history": "Your scores over time",
    "compare": "The same nails, then and now",
    "visits": "Past visits, and the baseline",
    "treatment": "Note what you started or stopped",
    "new": "Start another visit",
    "report": "A one-page PDF for your appointment",
    "remind": "A nudge every four weeks",
    "share": "Let a clinician see your history",
    "shares": "Who has access",
    "patients": "For clinicians: your worklist",
    "patient": "For clinicians: file photos under a code",
    "invite": "For clinicians: a link for your patients",
    "export": "Download all your data",
    "privacy": "What is stored, and who sees it",
    "delete": "Delete all your data",
    "help": "How to take a good photo",
}

GOOD_PHOTO = lines(
    "For a good photo:",
    "• Bare, dry nails on a plain surface, in soft light.",
    "• Camera straight above, and close.",
    "• Best is three photos: four left fingers, four right fingers, both thumbs.",
    "• Sending as a file keeps more detail.",
)
WELCOME = paragraphs(
    "Hello! Send me a photo of your fingernails. I'll give each nail a NAPSI score for psoriasis, "
    "from 0 to 8, and follow the scores over time.",
    GOOD_PHOTO,
    f"{CAVEAT} More in /help.",
)
HELP = paragraphs(
    GOOD_PHOTO,
    "A caption can name the fingers (“left hand”, “right thumb”) or date an old photo (“3 March 2026”). "
    "Nails grow slowly: a visit every four weeks is enough, and a treatment is judged at three and six months.",
    "Each nail has four quadrants. Each scores a point for a matrix sign (pits, white or red spots, crumbling) and one "
    "for a bed sign (lifting, oil drop, thickening, splinter bleeding). Fungus, injury and lichen planus score too.",
    "Nobody watches this chat. See a doctor about swollen or painful joints, pus, fever, a dark band or blotch, "
    "or a single nail that stays lifted.",
    lines(*(f"/{command} – {purpose}" for command, purpose in MENU.items() if command != "help")),
    CAVEAT,
)

TERMS = lines(
    "Before I start:",
    "• I store your photos, scores and Telegram name, encrypted, until you /delete them. Nobody is shown them "
    "unless you share them.",
    "• Telegram holds a copy of this chat and its photos too, and it is not end-to-end encrypted.",
    "• The score is an automatic estimate. It is no diagnosis, and nobody watches this chat.",
    "The details are in /privacy.",
)
AGREED = paragraphs(TERMS, "✓ Agreed. Thank you.")
PHOTO_KEPT = "I'll score your photo as soon as you agree. No need to send it again."

NOT_UNDERSTOOD = "I read photos, not messages, and nobody watches this chat. Send a photo of your nails, or see /help."
NOT_A_PHOTO = "I can only score still photos. Please send a photo of your nails; /help shows how."
UNKNOWN_COMMAND = "I don't know that command. /help lists them all."
UNAVAILABLE = "That is no longer available: it has changed, was deleted, or isn't shared with you."
CANCELLED = "Cancelled. Nothing was changed."
WENT_WRONG = "Sorry, something went wrong on my side. Please try again."
NO_ATTACHMENT = "(Sorry, I couldn't attach the picture or file. Please try again in a while.)"
PRIVATE_ONLY = "I work only in private chats, so that health data stays out of groups. Please write to me directly."

CONFIRM_DELETE_ALL = (
    "Delete everything? Your photos, scores, treatments, patient records and shares will be gone for good. "
    "/export gives you a copy first."
)
CONFIRMATION_EXPIRED = "That question is too old. Send /delete again."
DELETED_ALL = (
    "Everything I held about you is deleted, and all shares have ended. "
    "The messages and photos in this chat stay with Telegram until you delete the chat."
)

REMINDERS_OFF = "Reminders are off. I can send a short nudge every four weeks; it doesn't say what it is about."
REMINDER = "Four weeks have passed. It's a good time for new photos."
EXPORT = "Here is everything I hold about you: tables as CSV, all records as JSON, and the pictures."


def not_admitted(telegram_id: int) -> str:
    return f"This bot is for invited people only. To be added, give its operator your Telegram id: {telegram_id}"


def reminders_on(next_day: date) -> str:
    return f"Reminders are on. The next comes on {day(next_day)}, or four weeks after your next visit."


def privacy(retention_days: int | None, allows_research: bool) -> str:
    kept = (
        f"Photos, scores and treatments are deleted {count(retention_days, 'day')} after you send them."
        if retention_days
        else "They are kept until you delete them."
    )
    return paragraphs(
        "What I store: your Telegram id and name, your photos without their location or camera data, the scores, "
        f"treatments and reviews, and who has access. Ids, names, photos, treatments and notes are encrypted. {kept}",
        "Who sees it: you, and those you allow with /share; /shares ends their access. The operator of this bot holds "
        "the key. Telegram keeps its own copy of this chat, which is not end-to-end encrypted.",
        "Your rights: /export sends you everything, and /delete removes everything.",
        "Training: on. Close-ups of your nails that a clinician reviewed may be used, without your name, to improve "
        "the scoring. If you stop, they are left out from then on; a model already trained can't unlearn them."
        if allows_research
        else "Training: off. If you allow it, close-ups of your nails that a clinician reviewed may be used, without "
        "your name, to improve the scoring. You can stop at any time, and the bot works the same either way.",
    )
