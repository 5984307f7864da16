"""/export and /report."""

from bot import attachments
from bot.buttons import Action
from bot.chat import Chat
from bot.routes import on_command, on_press
from bot.texts import general, history
from napsi_core.actions import patients
from napsi_core.actions.access import Right
from napsi_core.records.export import archives
from napsi_core.records.tables import Subject


@on_command("export", needs_consent=False)
def export(chat: Chat) -> None:
    owner = chat.account.id
    chat.send_document("nails.csv", attachments.own_nails(owner), general.EXPORT, about=None)
    chat.send_document("treatments.csv", attachments.own_treatments(owner), about=None)
    chat.send_document("records.json", attachments.own_records(owner), about=None)
    parts = archives(chat.session, chat.account)
    for number, part in enumerate(parts, 1):
        name = f"pictures-{number}-of-{len(parts)}.zip" if len(parts) > 1 else "pictures.zip"
        chat.send_document(name, attachments.own_pictures(owner, *part), about=None)


@on_command("report", needs_consent=False)
def report_command(chat: Chat) -> None:
    report(chat, patients.current_subject(chat))


@on_press(Action.REPORT, Subject, Right.VIEW)
def report(chat: Chat, subject: Subject) -> None:
    if subject.last_visit_on is None:
        chat.say(history.no_visits(is_own=chat.owns(subject)), about=subject)
    else:
        document = attachments.report(subject.id, chat.account.id)
        chat.send_document(f"napsi-{chat.today}.pdf", document, history.REPORT, about=subject)
