"""The answer to a photo: its nails outlined and labelled, and under it a card for each nail."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PIL import Image, ImageDraw

from napsi_core.clinical.course import Nail
from napsi_core.clinical.findings import Assessment, Plate
from napsi_core.clinical.score import MAX_NAIL_SCORE, Finger, Total
from napsi_core.report import layout, style, wording
from napsi_core.report.cards import cards
from napsi_core.report.labels import Box, bounds, place_labels
from napsi_core.report.layout import BODY, SMALL, TITLE, WIDTH, Span, line
from napsi_core.report.strokes import outline, stroke
from napsi_core.report.tile import part_spans

_LABEL_ROOM = 64  # Pixels kept round the nails.
_NEAR_PAGE_WIDTH = range(960, 1281)  # Telegram's photos, upright or on their side.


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
    """The photo about as wide as the page, cut round the nails but never through one, and the plates' places in it."""
    whole = Box(0, 0, *photo.size)
    nails = bounds(plates).within(whole) if plates else whole
    room = _LABEL_ROOM if plates else 0
    tallest = (max_height - 2 * room) / max(1, nails.bottom - nails.top)
    scale = min(WIDTH / photo.width, tallest)
    if photo.width in _NEAR_PAGE_WIDTH and tallest >= 1 and nails.right - nails.left + 2 * room <= WIDTH:
        scale = 1  # Sharper than resampling, and much faster.
    full_width, full_height = max(1, round(photo.width * scale)), max(1, round(photo.height * scale))
    height = min(max_height, max(full_height, round((nails.bottom - nails.top) * scale) + 2 * _LABEL_ROOM))
    left, width, cut_left = _window(full_width, WIDTH, nails.centre[0] * scale)
    top, shown, cut_top = _window(full_height, height, nails.centre[1] * scale)
    across, down = (cut_left, cut_left + width), (cut_top, cut_top + shown)
    (x0, x1), (y0, y1) = (x * photo.width / full_width for x in across), (y * photo.height / full_height for y in down)
    view = Image.new("RGB", (WIDTH, height), style.BACKDROP)
    view.paste(photo.resize((width, shown), Image.Resampling.BILINEAR, (x0, y0, x1, y1), reducing_gap=1.0), (left, top))
    scaled = (plate.scaled(scale) for plate in plates)
    return view, [replace(plate, x=plate.x + left - cut_left, y=plate.y + top - cut_top) for plate in scaled]


def _window(full: int, space: int, centre: float) -> tuple[int, int, int]:
    """Along one axis: where the photo starts in the view, how much of it shows, and how much is cut off before that."""
    shown = min(space, full)
    return (space - shown) // 2, shown, min(max(0, round(centre - shown / 2)), full - shown)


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
