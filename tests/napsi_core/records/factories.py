"""Records with chosen scores, stored by the same functions that the worker and the bot call."""

from datetime import UTC
from itertools import count

from PIL import Image

from napsi_core.clinical.findings import Assessment, FoundNail, Plate, Reading
from napsi_core.clinical.score import NailScore, NailState
from napsi_core.records import people, photos, sharing, visits
from napsi_core.records.columns import utc_now
from napsi_core.records.database import Database
from napsi_core.records.naming import ACROSS
from napsi_core.records.tables import Photo, PhotoState
from napsi_core.runtime.settings import Settings

LEFT, RIGHT = ACROSS.values()
KEY = "a key for tests, long enough to pass"
_serial = count(1000)


def open_database(url):
    return Database.open(Settings(database_url=url, secret_key=KEY))


def account(session, name="Ann"):
    made = people.create_account(session, next(_serial))
    made.name, made.terms_version, made.agreed_at = name, 1, utc_now()
    return made


def reading(napsi, pigment=False):
    """`napsi` is a number of points, or the state of a nail that has none."""
    if isinstance(napsi, NailState):
        return Reading(napsi, None, None, pigment, pits_visible=True)
    score = NailScore.of(range(1, napsi // 2 + 1), range(1, napsi - napsi // 2 + 1))
    return Reading(NailState.SCORED, score, (napsi, min(napsi + 1, 8)), pigment, pits_visible=True)


def assessment(scores, names=None, model="1", pigment=False):
    crop = Image.new("RGB", (32, 40), "pink")
    nails = (
        FoundNail(Plate(20 + 20 * place, 50, 16, 20, 0), *name, reading(napsi, pigment), crop)
        for place, (napsi, name) in enumerate(zip(scores, names or [(None, None)] * len(scores), strict=True))
    )
    return Assessment(model, 240, 100, Image.new("RGB", (240, 100), "gray"), None, tuple(nails))


def store(session, photo, found):
    kept = photos.KeptPictures.of(found)
    photo.fingerprint = photo.fingerprint or str(next(_serial))
    photos.store_result(session, photo, found, kept, kept.photo, UTC)


def new_photo(session, subject, sent_at=None, day=None):
    photo = Photo(
        account=subject.owner,
        state=PhotoState.DOWNLOADING,
        message_id=next(_serial),
        sent_at=sent_at or utc_now(),
        days=day and [day.toordinal()],
    )
    session.add(photo)
    visits.assign(photo, subject)
    session.flush()
    return photo


def filed_photo(session, subject, scores, names=None, *, sent_at=None, day=None, **options):
    photo = new_photo(session, subject, sent_at, day)
    store(session, photo, assessment(scores, names, **options))
    for picture in photos.drawn_pictures(session, [photo]):
        session.delete(picture)
    photo.state = PhotoState.DONE
    visits.file_photo(session, photo, UTC)
    return photo


def grant(session, subject, viewer, visit=None):
    made = sharing.create_link(session, subject, visit)
    sharing.ask(session, made, viewer)
    sharing.allow(session, made)
    return made
