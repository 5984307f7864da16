"""Reviewed nails as a training corpus, from the patients who agreed to that."""

import hashlib
import json
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image
from sqlalchemy import select
from sqlalchemy.orm import Session

from napsi_core.clinical import course
from napsi_core.clinical.findings import CROP_MARGIN
from napsi_core.clinical.score import NailScore
from napsi_core.records.courses import load_course
from napsi_core.records.database import Database
from napsi_core.records.photos import crop_bytes
from napsi_core.records.tables import Account, Subject
from napsi_core.runtime.settings import StartupError

_ONE_IN_VAL = 5


def export_corpus(db: Database, folder: Path) -> int:
    """Write one upright crop and one line of `photos.jsonl` for each nail, and return how many."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        # Writing over an earlier export would keep the nails of people who have since withdrawn.
        raise StartupError(f"{folder} is not empty. Export into a new folder, and delete earlier exports.")
    (folder / "reviews").mkdir(parents=True)
    lines = []
    with db.reading() as session:
        for group, nail, score in _consented_nails(session):
            crop = crop_bytes(session, int(nail.id))
            file = f"reviews/{hashlib.sha256(crop + group.encode()).hexdigest()[:20]}.jpg"
            (folder / file).write_bytes(crop)
            lines.append(json.dumps(_line(file, Image.open(BytesIO(crop)).size, group, nail, score)) + "\n")
    (folder / "photos.jsonl").write_text("".join(sorted(lines)))  # Sorted, so the order tells nothing of time.
    return len(lines)


def _consented_nails(session: Session) -> Iterator[tuple[str, course.Nail, NailScore]]:
    # A patient filed under a code has no account here, and so has not agreed.
    consented = select(Subject).join(Account).where(Account.research_version > 0, Subject.code.is_(None))
    for subject in session.scalars(consented).all():
        for visit in load_course(session, subject.id).visits:
            for nail in visit.nails:
                if nail.reviewed_score:
                    yield subject.pseudonym, nail, nail.reviewed_score


def _line(file: str, size: tuple[int, int], group: str, nail: course.Nail, score: NailScore) -> dict[str, Any]:
    (width, height), inset = size, (1 - 1 / CROP_MARGIN) / 2
    left, top, right, bottom = width * inset, height * inset, width * (1 - inset), height * (1 - inset)
    label = {
        "box": [left, top, right, bottom],
        "base": [width / 2, bottom],
        "tip": [width / 2, top],
        "width": right - left,
        "tip_deg": 0,
        "quadrants": {"matrix": sorted(score.matrix), "bed": sorted(score.bed)},
        "matrix": len(score.matrix),
        "bed": len(score.bed),
        **({"finger": nail.finger} if nail.finger else {}),
    }
    return {
        "file": file,
        "width": width,
        "height": height,
        "source": "reviews",
        "group": group,
        "split": "train" if int(group, 16) % _ONE_IN_VAL else "val",
        "complete": False,
        "labelled_by": "source",
        "nails": [label],
    }
