"""/export and /report."""

from bot import attachments
from bot.buttons import Action
from bot.chat import Chat
from bot.routes import on_command, on_press
from bot.texts import general, history
from napsi_core.records.access import Right
from napsi_core.records.export import archive_ranges
from napsi_core.records.tables import Subject


@on_command("export", needs_consent=False)
def export(chat: Chat) -> None:
    owner = chat.account.id
    chat.send_document("nails.csv", attachments.own_nails(owner), general.EXPORT)
    chat.send_document("treatments.csv", attachments.own_treatments(owner))
    chat.send_document("records.json", attachments.own_records(owner))
    ranges = archive_ranges(chat.session, chat.account)
    for number, (first, last) in enumerate(ranges, 1):
        name = f"pictures-{number}-of-{len(ranges)}.zip" if len(ranges) > 1 else "pictures.zip"
        chat.send_document(name, attachments.own_pictures(owner, first, last))


@on_command("report", needs_consent=False)
def report_command(chat: Chat) -> None:
    report(chat, chat.open_current())


@on_press(Action.REPORT, Subject, Right.VIEW)
def report(chat: Chat, subject: Subject) -> None:
    if subject.last_visit_at is None:
        chat.say(history.NO_VISITS)
    else:
        chat.send_document(f"napsi-{chat.today}.pdf", attachments.report(subject.id, chat.account.id), history.REPORT)
