"""The answer to a photo: its nails outlined and labelled, and under it a card for each nail."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PIL import Image, ImageDraw

from napsi_core.course import Nail
from napsi_core.findings import Assessment, Plate
from napsi_core.napsi import MAX_NAIL_SCORE, Finger, Total
from napsi_core.report import layout, style, wording
from napsi_core.report.cards import cards
from napsi_core.report.labels import bounds, place_labels
from napsi_core.report.layout import BODY, SMALL, TITLE, WIDTH, Span, line
from napsi_core.report.strokes import outline, stroke
from napsi_core.report.tile import part_spans

_LABEL_ROOM = 64  # Pixels kept above and below the nails.


@dataclass(frozen=True)
class PlacedNail:
    nail: Nail
    plate: Plate  # In pixels of the upright original.
    crop: Image.Image


def placed_nails(assessment: Assessment) -> list[PlacedNail]:
    return [
        PlacedNail(
            Nail(str(number), number, found.hand, found.finger, found.reading, assessment.model),
            found.plate,
            found.crop,
        )
        for number, found in enumerate(assessment.nails, 1)
    ]


def annotate_assessment(assessment: Assessment) -> bytes:
    return annotate(assessment.photo, placed_nails(assessment), assessment.width)


def annotate(photo: Image.Image, nails: Sequence[PlacedNail], original_width: int) -> bytes:
    """A JPEG. `photo` may be a smaller copy of the original that the plates were measured in."""
    plain = [placed.nail for placed in nails]
    plates = [placed.plate.scaled(photo.width / original_width) for placed in nails]
    view, plates = _view(photo, plates, max_height=700 if len(nails) <= len(Finger) else 600)
    _label(view, plain, plates)
    blocks = [_heading(plain), view]
    if dark_band := wording.dark_band(plain):
        blocks.append(layout.warning(dark_band))
    return layout.page(blocks + cards([(placed.nail, placed.crop) for placed in nails]))


def _heading(nails: Sequence[Nail]) -> Image.Image:
    total = Total.of(nail.score for nail in nails)
    if not total.nails:
        return line(Span("No nail could be scored" if nails else "No nail found", TITLE, bold=True))
    score, coverage = str(total).split(", ")
    return line(
        Span(f"NAPSI {score}", TITLE, bold=True),
        Span(f"  {coverage}    ", BODY, style.MUTED),
        *part_spans(f" matrix {total.matrix}  ", f" bed {total.bed}", SMALL),
    )


def _view(photo: Image.Image, plates: Sequence[Plate], max_height: int) -> tuple[Image.Image, list[Plate]]:
    """The photo as wide as the page, cut above and below but never through a nail, and the plates' places in it."""
    if plates:
        _, first, _, last = bounds(plates)
        first, last = max(0, first), min(photo.height, last)
        scale = min(WIDTH / photo.width, (max_height - 2 * _LABEL_ROOM) / max(1, last - first))
    else:
        first, last = 0, photo.height
        scale = min(WIDTH / photo.width, max_height / photo.height)
    width, full_height = max(1, round(photo.width * scale)), max(1, round(photo.height * scale))
    height = min(max_height, max(full_height, round((last - first) * scale) + 2 * _LABEL_ROOM))
    shown = min(height, full_height)
    cut = min(max(0, round((first + last) / 2 * scale - shown / 2)), full_height - shown)
    box = 0, photo.height * cut / full_height, photo.width, photo.height * (cut + shown) / full_height
    left, top = (WIDTH - width) // 2, (height - shown) // 2
    view = Image.new("RGB", (WIDTH, height), style.BACKDROP)
    view.paste(photo.resize((width, shown), Image.Resampling.BILINEAR, box, reducing_gap=1.0), (left, top))
    scaled = (plate.scaled(scale) for plate in plates)
    return view, [replace(plate, x=plate.x + left, y=plate.y + top - cut) for plate in scaled]


def _label(view: Image.Image, nails: Sequence[Nail], plates: Sequence[Plate]) -> None:
    chips = [_chip(nail, with_hand=len({other.hand for other in nails if other.name}) > 1) for nail in nails]
    boxes = place_labels(plates, [(chip.width + 20, chip.height + 8) for chip, _ in chips], view.size)
    for nail, plate, box in zip(nails, plates, boxes, strict=True):
        edge = outline(plate, gap=4)
        paths = [edge] if nail.score else [edge[start : start + 4] for start in range(0, len(edge) - 3, 6)]
        if box:
            paths.append([min(edge, key=partial(math.dist, box.centre)), box.centre])
        stroke(view, paths, style.INK, 6, opacity=0.6)
        stroke(view, paths, style.PAPER, 3)
    draw = ImageDraw.Draw(view)
    for (chip, paper), box in zip(chips, boxes, strict=True):
        if box:
            left, top = round(box.left), round(box.top)
            draw.rounded_rectangle((left, top, left + chip.width + 19, top + chip.height + 7), 8, paper, style.PAPER, 2)
            view.paste(chip, (left + 10, top + 4))


def _chip(nail: Nail, *, with_hand: bool) -> tuple[Image.Image, str]:
    """A label's text, and the colour behind it."""
    name = f"#{nail.number}"
    if nail.name:
        hand, finger = nail.name
        name = f"{hand[0].upper()} {finger}" if with_hand else finger.capitalize()
    paper = style.WARNING if nail.reading.pigment else style.INK if nail.score else style.MUTED
    before = f"{style.WARNING_MARK} " if nail.reading.pigment else ""
    score = f"{nail.score.napsi}/{MAX_NAIL_SCORE}" if nail.score else "–"
    after = f" {style.REVIEWED_MARK}" if nail.review else ""
    spans = Span(f"{before}{name}  ", SMALL, style.PAPER), Span(score + after, SMALL, style.PAPER, bold=True)
    return line(*spans, paper=paper), paper
