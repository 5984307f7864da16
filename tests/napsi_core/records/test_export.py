import io
import json
import zipfile

import pytest

from napsi_core.clinical.score import NailScore
from napsi_core.records import export, people, reviews, sharing
from napsi_core.records.corpus import export_corpus
from napsi_core.runtime.settings import StartupError
from tests.napsi_core.records import factories
from tests.napsi_core.records.factories import LEFT, filed_photo


def test_an_export_holds_the_persons_records_but_nobody_elses_and_no_link(session, subject):
    filed_photo(session, subject, [3], LEFT[:1])
    other = people.own_subject(session, factories.account(session, "Bob"))
    filed_photo(session, other, [8, 8])
    factories.grant(session, other, subject.owner)
    secrets = sharing.create_link(session, subject, None).token, sharing.invite_of(subject.owner), "Bob"
    session.flush()
    text = export.everything_as_json(session, subject.owner).decode()
    assert [(score["matrix"], score["bed"]) for score in json.loads(text)["scores"]] == [([1], [1, 2])]
    assert not [secret for secret in secrets if secret in text]


def test_many_pictures_are_split_into_archives_that_telegram_takes(session, subject, monkeypatch):
    monkeypatch.setattr(export, "ARCHIVE_BYTES", 5000)
    for _ in range(5):
        filed_photo(session, subject, [1])
    archives = [
        zipfile.ZipFile(io.BytesIO(export.pictures_as_zip(session, subject.owner, *ids)))
        for ids in export.archive_ranges(session, subject.owner)
    ]
    assert len(archives) > 1
    assert all(sum(file.file_size for file in archive.infolist()) <= 5000 for archive in archives)
    names = [name for archive in archives for name in archive.namelist()]
    assert len(names) == len(set(names)) == 10


def test_the_corpus_holds_only_reviewed_nails_of_patients_who_agreed(db, tmp_path):
    with db.session() as session:
        doctor, willing, unwilling = (factories.account(session, name) for name in ("Doctor", "Willing", "Unwilling"))
        doctor.research_version = willing.research_version = 1
        subjects = [people.own_subject(session, it) for it in (unwilling, willing)]
        for subject in (people.patient(session, doctor, "A1"), *subjects):
            photo = filed_photo(session, subject, [1, 1], LEFT[:2])
            draft = reviews.draft(session, photo.visit, doctor)
            reviews.correct(session, draft, photo.nails[0].id, NailScore.of([4], [1, 2]))
            reviews.correct(session, draft, photo.nails[1].id, None)
            reviews.sign(session, photo.visit, doctor)
        filed_photo(session, subjects[1], [5], LEFT[2:3])

    folder = tmp_path / "corpus"
    assert export_corpus(db, folder) == 1
    line = json.loads((folder / "photos.jsonl").read_text())
    assert (folder / line["file"]).is_file()
    assert line["nails"][0]["quadrants"] == {"matrix": [4], "bed": [1, 2]}
    assert line["nails"][0]["box"] == [8, 10, 24, 30]
    with pytest.raises(StartupError, match="not empty"):
        export_corpus(db, folder)
