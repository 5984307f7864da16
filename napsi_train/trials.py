"""Running a model over labelled photos, and pairing what it says with the labels."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from PIL import Image

from napsi_core.clinical.findings import FoundNail, Plate
from napsi_core.vision.assessor import Assessor
from napsi_train.labelled import NailLabel, Photo
from napsi_train.metrics import Box, match


@dataclass(frozen=True)
class Answer:
    """What any design says of a nail. `nail` is the rest, which only ours has."""

    box: Box
    confidence: float
    counts: tuple[int, int] | None
    nail: FoundNail | None = None

    @property
    def napsi(self) -> int | None:
        return None if self.counts is None else sum(self.counts)


# From a file's bytes, and whether it is one cropped nail.
Model = Callable[[bytes, bool], list[Answer]]


@dataclass(frozen=True)
class Served:
    """A bundle, run exactly as the worker runs it."""

    assessor: Assessor

    def __call__(self, data: bytes, is_crop: bool) -> list[Answer]:
        answers = []
        for nail in (self.assessor.assess_nail if is_crop else self.assessor.assess)(data).nails:
            score = nail.reading.score
            counts = (len(score.matrix), len(score.bed)) if score else None
            answers.append(Answer(nail.plate.box, nail.confidence, counts, nail))
        return answers


@dataclass(frozen=True)
class Trial:
    photo: Photo
    model: Model
    answers: list[Answer]
    matches: dict[int, int]  # From a label's index to its answer's.

    @classmethod
    def run(cls, model: Model, photo: Photo) -> "Trial":
        answers = model(photo.read(), photo.is_crop)
        if photo.is_crop:
            return cls(photo, model, answers, {0: 0} if answers else {})
        boxes = [nail.box for nail in photo.nails if nail.box]
        return cls(photo, model, answers, match(boxes, [answer.box for answer in answers]))

    def on_copy(self, copy: Image.Image, back: Callable[[Plate], Plate] | None = None) -> list[Answer]:
        """A bundle's answers for a changed copy of the photo. `back` takes their places to the original's pixels."""
        copy.save(file := io.BytesIO(), "JPEG", quality=90)
        answers = self.model(file.getvalue(), False)
        return [replace(each, box=back(each.nail.plate).box) if back and each.nail else each for each in answers]

    def pairs(self) -> Iterator[tuple[NailLabel, Answer | None]]:
        for index, label in enumerate(self.photo.nails):
            yield label, self.answers[self.matches[index]] if index in self.matches else None


@dataclass(frozen=True)
class Case:
    """One labelled nail, and the answer if it was found."""

    trial: Trial
    label: NailLabel
    answer: Answer | None

    @property
    def photo(self) -> Photo:
        return self.trial.photo

    @property
    def group(self) -> str:
        return self.photo.group

    @property
    def napsi(self) -> int | None:
        return self.answer.napsi if self.answer else None

    @property
    def nail(self) -> FoundNail | None:
        return self.answer.nail if self.answer else None


def cases_of(trials: list[Trial]) -> list[Case]:
    return [Case(trial, label, answer) for trial in trials for label, answer in trial.pairs()]
