"""Pictures and documents. The outbox holds only their recipe, so no conversation waits for drawing."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from typing import Any, Concatenate, NamedTuple, ParamSpec

from PIL.Image import Image
from sqlalchemy.orm import Session

from bot.texts.clinic import subject_name
from napsi_core.clinical import course
from napsi_core.records import access, export, people, photos, reviews
from napsi_core.records.courses import course_of, load_course, load_visit, photo_nails
from napsi_core.records.tables import Account, Photo, Subject, Visit
from napsi_core.report import spreadsheet
from napsi_core.report.annotated import PlacedNail, annotate
from napsi_core.report.comparison import comparison_picture
from napsi_core.report.history import history_picture
from napsi_core.report.pdf import report_pdf
from napsi_core.report.qr import qr_picture
from napsi_core.report.review import review_picture, review_sheet

P = ParamSpec("P")


class Attachment(NamedTuple):
    maker: str
    arguments: list[Any]


@dataclass(frozen=True)
class Desk:
    session: Session
    zone: tzinfo

    def crop(self, nail: course.Nail) -> Image:
        return photos.load_crop(self.session, int(nail.id))

    def course(self, subject_id: int) -> course.Course:
        return load_course(self.session, subject_id, self.zone)


_makers: dict[str, Callable[..., bytes]] = {}


def recipe(maker: Callable[Concatenate[Desk, P], bytes]) -> Callable[P, Attachment]:
    """Calling the decorated function only notes its arguments; `make` runs it."""
    _makers[maker.__name__] = maker

    def note(*arguments: P.args, **_: P.kwargs) -> Attachment:
        return Attachment(maker.__name__, list(arguments))

    return note


def make(attachment: Attachment, zone: tzinfo, session: Session) -> bytes:
    return _makers[attachment.maker](Desk(session, zone), *attachment.arguments)


@recipe
def annotated(desk: Desk, photo_id: int, /) -> bytes:
    photo = desk.session.get_one(Photo, photo_id)
    plates = {str(nail.id): photos.plate_of(nail) for nail in photo.nails}
    placed = [PlacedNail(nail, plates[nail.id], desk.crop(nail)) for nail in photo_nails(desk.session, photo)]
    assert photo.width
    return annotate(photos.load_photo(desk.session, photo), placed, photo.width)


@recipe
def history(desk: Desk, subject_id: int, since_ordinal: int | None, /) -> bytes:
    return history_picture(desk.course(subject_id), date.fromordinal(since_ordinal) if since_ordinal else None)


@recipe
def comparison(desk: Desk, subject_id: int, earlier_id: int, later_id: int, /) -> bytes:
    whole = desk.course(subject_id)
    by_id = {int(visit.id): visit for visit in whole.visits}
    return comparison_picture(whole, by_id[earlier_id], by_id[later_id], desk.crop)


@recipe
def visit_sheet(desk: Desk, visit_id: int, drafter_id: int | None, /) -> bytes:
    session, visit = desk.session, desk.session.get_one(Visit, visit_id)
    drafter = session.get_one(Account, drafter_id) if drafter_id else None
    shown = reviews.with_draft(session, visit, drafter) if drafter else load_visit(session, visit)
    return review_sheet([(nail, desk.crop(nail)) for nail in shown.listed])


@recipe
def nail_in_review(desk: Desk, nail_id: int, visit_id: int, drafter_id: int, /) -> bytes:
    session = desk.session
    draft = reviews.with_draft(session, session.get_one(Visit, visit_id), session.get_one(Account, drafter_id))
    nail = next(nail for nail in draft.nails if nail.id == str(nail_id))
    return review_picture(nail, desk.crop(nail), nail.score)


@recipe
def qr_code(_desk: Desk, link: str, /) -> bytes:
    return qr_picture(link)


@recipe
def report(desk: Desk, subject_id: int, reader_id: int, /) -> bytes:
    name = subject_name(desk.session.get_one(Subject, subject_id), reader_id)
    return report_pdf(desk.course(subject_id), name, datetime.now(desk.zone).date(), desk.crop)


@recipe
def own_nails(desk: Desk, account_id: int, /) -> bytes:
    return spreadsheet.nails_csv(_own_courses(desk, account_id))


@recipe
def own_treatments(desk: Desk, account_id: int, /) -> bytes:
    return spreadsheet.treatments_csv(_own_courses(desk, account_id))


@recipe
def own_records(desk: Desk, account_id: int, /) -> bytes:
    return export.everything_as_json(desk.session, desk.session.get_one(Account, account_id))


@recipe
def own_pictures(desk: Desk, account_id: int, first_id: int, last_id: int, /) -> bytes:
    return export.pictures_as_zip(desk.session, desk.session.get_one(Account, account_id), first_id, last_id)


@recipe
def patients_nails(desk: Desk, account_id: int, /) -> bytes:
    def course_for(case: access.Case) -> course.Course:
        return course_of(desk.session, [case.visit], desk.zone) if case.visit else desk.course(case.subject.id)

    cases = access.worklist(desk.session, desk.session.get_one(Account, account_id))
    return spreadsheet.nails_csv((_row_name(case.subject, account_id), course_for(case)) for case in cases)


def _own_courses(desk: Desk, account_id: int) -> list[tuple[str, course.Course]]:
    subjects = people.subjects_of(desk.session, desk.session.get_one(Account, account_id))
    return [(subject_name(subject, account_id), desk.course(subject.id)) for subject in subjects]


def _row_name(subject: Subject, reader_id: int) -> str:
    """Two patients may bear one name."""
    name = subject_name(subject, reader_id)
    return name if subject.owner_id == reader_id else f"{name} #{subject.id}"
