"""The answer to a photo: its nails outlined and labelled, and under it a card for each nail."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw

from napsi_core.course import Nail
from napsi_core.findings import Assessment, Plate
from napsi_core.napsi import MAX_NAIL_SCORE, Total
from napsi_core.report import layout, style, wording
from napsi_core.report.labels import bounds, place_labels
from napsi_core.report.layout import BODY, SMALL, TITLE, WIDTH, Span, line
from napsi_core.report.strokes import outline, stroke
from napsi_core.report.tile import nail_tile, part_spans

MAX_CARDS = 20  # Four hands; more would make the picture too tall to read.
_COLUMNS, _GAP = 5, 10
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
    view, plates = _view(photo, plates, max_height=700 if len(nails) <= _COLUMNS else 600)
    _label(view, plain, plates)
    blocks = [_heading(plain), view]
    if dark_band := wording.dark_band(plain):
        blocks.append(layout.warning(dark_band))
    blocks += _cards(nails[:MAX_CARDS])
    if len(nails) > MAX_CARDS:
        blocks.append(layout.note(f"And {len(nails) - MAX_CARDS} more. Send one hand at a time."))
    if any(nail.score for nail in plain):
        blocks.append(layout.legend())
    if any(_may_hide_pits(nail) for nail in plain):
        blocks.append(layout.note(f"* {wording.NO_PITS}"))
    return layout.page(blocks)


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
            paths.append([min(edge, key=lambda point: math.dist(point, box.centre)), box.centre])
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


def _cards(nails: Sequence[PlacedNail]) -> list[Image.Image]:
    if len(nails) <= 2:
        return layout.rows([_wide_card(placed, alone=len(nails) == 1) for placed in nails], 2, 2 * _GAP)
    columns = math.ceil(len(nails) / math.ceil(len(nails) / _COLUMNS))
    if len(nails) > _COLUMNS:
        columns = max(columns, _COLUMNS - 1)
    return layout.rows([_card(placed, layout.column_width(columns, _GAP)) for placed in nails], columns, _GAP)


def _card(placed: PlacedNail, width: int) -> Image.Image:
    nail = placed.nail
    blocks = [
        line(Span(wording.nail_name(nail), SMALL, bold=True)),
        nail_tile(placed.crop, nail.score, (width, min(300, round(width * 1.15)))),
    ]
    if nail.score:
        score = Span(f"{nail.score.napsi}/{MAX_NAIL_SCORE} ", 36, bold=True)
        blocks.append(line(score, *part_spans(_matrix(nail), len(nail.score.bed), SMALL)))
    return layout.stack(blocks + _remarks(nail, width, centred=True), 2, centred=True)


def _wide_card(placed: PlacedNail, *, alone: bool) -> Image.Image:
    nail, width = placed.nail, layout.column_width(1 if alone else 2, 2 * _GAP)
    tile = nail_tile(placed.crop, nail.score, (440, 440) if alone else (280, 320))
    size, text_width = 38 if alone else SMALL, width - tile.width - 16
    blocks = [line(Span(wording.nail_name(nail), size, bold=True))]
    if nail.score:
        parts = part_spans(f" matrix {_matrix(nail)}", f" bed {len(nail.score.bed)}", size)
        score = Span(f"{nail.score.napsi}/{MAX_NAIL_SCORE}", 2 * size, bold=True)
        blocks += [line(score), line(*parts[:2]), line(*parts[2:])]
    text = layout.stack(blocks + _remarks(nail, text_width, centred=False), 6)
    return layout.padded(layout.row([tile, text], 16), width, 0, 0, style.PAPER)


def _remarks(nail: Nail, width: int, *, centred: bool) -> list[Image.Image]:
    remarks = []
    if nail.score is None:
        remarks.append(line(Span("No score", BODY, bold=True)))
        remarks.append(layout.note(wording.why_unscored(nail), width, centred=centred))
    elif nail.review:
        remarks.append(line(Span(f"{style.REVIEWED_MARK} reviewed", SMALL, bold=True)))
        remarks.append(layout.note(f"model: {nail.reading.score.napsi if nail.reading.score else 'none'}"))
    elif nail.reading.interval:
        remarks.append(layout.note(f"likely {wording.span(nail.reading.interval)}"))
    if nail.reading.pigment:
        remarks.append(line(Span(f"{style.WARNING_MARK} dark band", SMALL, style.WARNING, bold=True)))
    return remarks


def _matrix(nail: Nail) -> str:
    assert nail.score
    return f"{len(nail.score.matrix)}{'*' if _may_hide_pits(nail) else ''}"


def _may_hide_pits(nail: Nail) -> bool:
    return nail.score is not None and not nail.reading.pits_visible
