"""Plays a small clinic against a running release, stops it with work in hand, and keeps its database and chats."""

import io
import itertools
import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageOps

from napsi_cli.local_chat.standin.faults import Fault
from napsi_core.report.sample import drawn_hand, drawn_plates
from napsi_core.vision.bundle import MANIFEST, SHIPPED
from tests.support.photos import jpeg, variant
from tests.support.service import Service
from tests.support.waiting import wait_until
from tests.upgrade.kept import CHATS, HERE, RECORDS, SETTINGS

PEOPLE = ("Patient", "Banded", "Polished", "Newcomer", "First clinician", "Second clinician")
SENDING = ("sendMessage", "sendPhoto", "sendDocument", "sendMediaGroup", "editMessageText", "editMessageMedia")
# Older than any bundle that ships, so that every later release has to rescore.
EARLIER, RELEASED = "0.1", "0.2"
FINGERTIPS, ONE_NAIL = (120, 30, 900, 480), (490, 10, 700, 230)
SHOWS_PITS = 0.9  # Of the drawing's size.

_takes = itertools.count()


def hand(severity=0.0):
    return Image.open(io.BytesIO(drawn_hand(severity=severity)))


def painted(colour, share_of_width, plates):
    picture = hand()
    for plate in plates:
        mask, across, along = Image.new("L", picture.size), share_of_width * plate.width / 2, plate.length / 2
        outline = (plate.x - across, plate.y - along, plate.x + across, plate.y + along)
        ImageDraw.Draw(mask).rounded_rectangle(outline, 0.8 * across, 240)
        mask = mask.rotate(-plate.tip_deg, Image.Resampling.BICUBIC, center=(plate.x, plate.y))
        picture.paste(colour, mask=mask.filter(ImageFilter.GaussianBlur(1)))
    return picture


def photo(picture, scale=0.5):
    return variant(jpeg(ImageOps.scale(picture, scale)), next(_takes))


def result(person, picture, caption=None, scale=0.5):
    reply = person.reply_to(person.send_photo(photo(picture, scale), caption))
    person.drain()
    return reply


def taps(person, *labels, on=None):
    """Each on the newest message that has it, or the first on `on`."""
    for label in labels:
        person.press(label, on)
        person.drain()
        on = None


def share(owner, viewer, link):
    viewer.open_link(link.links[0])
    taps(owner, "Allow", on=owner.expect(viewer.name, button="Allow"))


class Clinic:
    def __init__(self, service):
        self.service = service
        self.people = [service.person(name, id=number) for number, name in enumerate(PEOPLE, 101)]
        self.patient, self.banded, self.polished, self.newcomer, self.first, self.second = self.people

    def sql(self, statement):
        with closing(sqlite3.connect(self.service.settings.sqlite_file, timeout=30, isolation_level=None)) as records:
            return records.execute(statement).fetchall()

    def wait_for(self, rows):
        wait_until(lambda: self.sql(f"SELECT 1 FROM {rows}"), rows)

    def work_with(self, version, **thresholds):
        """The shipped weights under another name. A threshold of 0 makes them see that thing in every nail."""
        self.service.worker.stop()
        bundle = shutil.copytree(SHIPPED, self.service.folder / "model", dirs_exist_ok=True)
        manifest = json.loads((bundle / MANIFEST).read_text())
        manifest |= {"version": version, "thresholds": manifest["thresholds"] | thresholds}
        (bundle / MANIFEST).write_text(json.dumps(manifest))
        self.service.worker.options["env"]["NAPSI_MODEL_DIR"] = str(bundle)
        self.service.worker.start()

    def send_photos(self):
        patient, plates = self.patient, list(drawn_plates().values())
        self.work_with(EARLIER)
        self.service.start()
        for person in self.people:
            if person is not self.newcomer:
                person.agree()
        result(patient, hand(1.0), "5 Jan 2026", SHOWS_PITS)
        self.work_with(RELEASED, toe=0)
        self.wait_for(f"photos WHERE model = '{RELEASED}'")
        for caption in ("5 Jan 2026", None):
            result(patient, hand(0.7).crop(FINGERTIPS), caption, SHOWS_PITS)
        self.work_with(RELEASED, pigment=0)
        result(self.polished, painted((14, 12, 16), 1, plates))
        self.work_with(RELEASED)
        result(patient, hand(0.3), scale=SHOWS_PITS)
        banded = result(self.banded, painted((60, 38, 28), 0.25, plates[2:3]), "2 Feb 2026")
        taps(self.banded, "Share visit", on=banded)
        result(self.banded, hand(0.3).crop(FINGERTIPS), "right hand")

    def keep_diary(self):
        patient = self.patient
        patient.ask("/treatment started methotrexate 5 Jan 2026", "methotrexate")
        patient.ask("/treatment stopped Крем 20 Feb 2026", "Крем")
        patient.ask("/treatment started calcipotriol 3/4/2026", button="Apr")
        patient.ask("/treatment", button="Started")
        patient.ask("/remind on", "Reminders are on")
        taps(patient, "Allow training", on=patient.ask("/privacy"))
        taps(patient, "Choose other visits", "5 Jan 2026", on=patient.ask("/compare", photo=True))
        taps(patient, "5 Jan 2026", "Make baseline", "Delete visit", on=patient.ask("/visits", button="5 Jan 2026"))

    def give_access(self):
        patient, banded, polished, first, second = self.patient, self.banded, self.polished, self.first, self.second
        share(banded, first, next(message for message in banded.messages if message.links))
        share(patient, first, patient.ask("/share", "works once"))
        patient.open_link(second.ask("/invite", photo=True).links[0])
        taps(patient, "Allow", on=patient.expect(second.name, button="Allow"))
        share(polished, second, polished.ask("/share", "works once"))
        taps(polished, "Revoke", on=polished.ask("/shares", button="Revoke"))
        share(polished, first, polished.ask("/share", "works once"))
        second.open_link(banded.ask("/share", "works once").links[0])
        banded.expect(second.name, button="Allow")
        polished.ask("/share", "works once")
        patient.ask("/shares", button="Revoke")

    def review(self):
        first, second = self.first, self.second
        for clinician, nail, note in ((first, "Left ring", "First note"), (second, "Left index", "Second note")):
            taps(clinician, "Patient", "Visits", "5 Jan 2026", on=clinician.ask("/patients", button="Patient"))
            taps(clinician, nail, "Matrix 3", "Done", "Add note")
            taps(clinician, "Sign off", on=clinician.ask(note, "Your note"))
        taps(first, "Patient", "Ask for photos", on=first.ask("/patients", button="Patient"))
        taps(first, "Review", on=next(it for it in reversed(first.messages) if "Ask for photos" in it.labels))
        taps(first, "Left thumb", "Strike out", "Done", "Add note")
        first.ask("Draft note", "Your note")

    def see_coded_patients(self):
        first, tips = self.first, hand(0.8).crop(FINGERTIPS)
        first.ask("/patient B7", "B7")
        for _ in range(2):
            result(first, hand(0.5).crop(ONE_NAIL), "left middle")
        taps(first, "Fix", "Left middle", on=result(first, hand(0.5).crop(ONE_NAIL), "left middle, 6 July 2026"))
        taps(first, "Fix", "Delete photo", on=result(first, hand(0.5).crop(ONE_NAIL), "left middle 3/4/2026"))
        result(first, tips)
        result(first, hand(0.5).crop(ONE_NAIL))
        first.ask("/patients B7", button="B7")
        taps(first, "B7")
        self.sql("UPDATE accounts SET choice_until = '2026-01-01 00:00:00.000000' WHERE choice_until IS NOT NULL")
        result(first, hand(0.5).crop(ONE_NAIL))
        first.ask("/patient A12", "A12")
        result(first, tips, "left hand, 2 March 2026", SHOWS_PITS)
        first.ask("/patient", button="Score only")

    def score_with_the_earlier_model(self):
        """As in a rolling upgrade. With the bot stopped, nothing is rescored meanwhile."""
        self.service.worker.stop()
        self.first.send_photo(photo(hand(0.8).crop(FINGERTIPS), SHOWS_PITS), "left hand, 1 June 2026")
        wait_until(lambda: self.service.redis.llen("rq:queue:napsi-photos"), "the job")
        self.service.bot.stop()
        self.work_with(EARLIER)
        self.wait_for("photos WHERE state = 'SCORED'")
        self.work_with(RELEASED)
        self.service.worker.stop()

    def leave_replies_unsent(self):
        patient, first, second, faults = self.patient, self.first, self.second, self.service.telegram.faults
        for method in SENDING:
            faults.add(Fault.RATE_LIMIT, method, times=None, seconds=3600)
        self.service.bot.start()
        self.wait_for("jobs WHERE kind = 'RESCORE'")
        for command in ("/history", "/compare", "/report", "/export"):
            patient.say(command)
        for label in ("Photo 1", "Why?"):
            patient.press(label)
        first.say("/invite")
        for label in ("CSV of all", "Left ring: "):
            first.press(label)
        second.press("Review again")
        second.press("Add note", next(it for it in reversed(second.transcript()) if it.button("Add note")))
        patient.say("/help", chat=self.service.group(patient))

    def leave_updates_in_hand(self):
        nail = hand(0.5).crop(ONE_NAIL)
        self.newcomer.send_photo(photo(nail), "left middle")
        self.banded.send_photo(photo(nail), "right thumb")
        self.wait_for("jobs WHERE kind = 'SCORE'")
        self.service.telegram.faults.add(Fault.RATE_LIMIT, "getFile", times=None, seconds=3600)
        self.polished.send_photo(photo(nail), "right middle")
        self.wait_for("photos WHERE state = 'DOWNLOADING'")
        self.sql("CREATE TRIGGER stuck BEFORE UPDATE ON inbox BEGIN SELECT RAISE(ABORT, 'stuck'); END")
        self.polished.say("/treatment started urea 1 May 2026")
        self.polished.press("Fix")
        self.service.bot.stop()
        self.sql("DROP TRIGGER stuck")

    def chat_of(self, person, export):
        """Every state in which a message with buttons or a link was seen, and the ids of the files that were sent."""
        messages = [
            {"id": it.id, "text": it.text, "photo": bool(it.photo), "buttons": {b.label: b.data for b in it.buttons}}
            for it in person.transcript()
            if it.from_bot and (it.buttons or it.links)
        ]
        files = [it.raw.attachment.file.id for it in person.transcript() if it.photo and not it.from_bot]
        return {"id": person.id, "messages": messages, "last_file": files and files[-1], "nails.csv": export}

    def keep(self):
        for scene in (self.send_photos, self.keep_diary, self.give_access, self.review, self.see_coded_patients):
            scene()
        exports = {person: person.ask("/export", document=True).document for person in self.people}
        self.second.ask("/delete", button="Cancel")
        for person in self.people:
            person.drain()
        self.score_with_the_earlier_model()
        self.leave_replies_unsent()
        self.leave_updates_in_hand()

        ((revision,),) = self.sql("SELECT version_num FROM alembic_version")
        (folder := HERE / revision).mkdir()
        self.sql("PRAGMA journal_mode = DELETE")
        with closing(sqlite3.connect(self.service.settings.sqlite_file)) as records:
            records.executescript(f"PRAGMA page_size = 1024; VACUUM INTO '{folder / RECORDS}'")
        chats = {it.name: self.chat_of(it, exports[it].decode("utf-8-sig").splitlines()) for it in self.people}
        (folder / CHATS).write_text(json.dumps(chats, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, Service(Path(temporary), **SETTINGS) as running:
        Clinic(running).keep()
