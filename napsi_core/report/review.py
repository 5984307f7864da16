"""Nails as large as a phone shows them, for a clinician who is checking their quadrants."""

from collections.abc import Sequence

from PIL import Image

from napsi_core.clinical.course import Nail
from napsi_core.clinical.score import MAX_NAIL_SCORE, NailScore, Quadrant
from napsi_core.report import layout, style, wording
from napsi_core.report.cards import NailCrop, cards
from napsi_core.report.layout import TITLE, WIDTH, Span, line
from napsi_core.report.strokes import mark
from napsi_core.report.tile import CORNERS, nail_tile, part_spans

_MAX_CARDS = 60  # A reviewer should see all that they sign; more would pass Telegram's limit on height.


def review_sheet(nails: Sequence[NailCrop]) -> bytes:
    """A JPEG of a whole visit, so that its scores are accepted with every nail in view."""
    blocks = [line(Span(f"This visit: {wording.count(len(nails), 'nail')}", TITLE, bold=True))]
    if dark_band := wording.dark_band(nail for nail, _ in nails):
        blocks.append(layout.warning(dark_band))
    return layout.page(blocks + cards(nails, widest_row=3 if len(nails) <= 9 else 4, most=_MAX_CARDS))


def review_picture(nail: Nail, crop: Image.Image, score: NailScore | None) -> bytes:
    """A JPEG. `score` is the review as it stands; the model's own answer is written under it."""
    tile = nail_tile(crop, score, (WIDTH, 1000))
    for quadrant, (side, end) in CORNERS.items():
        centre = tile.width / 2 + side * (tile.width / 2 - 50), tile.height / 2 - end * (tile.height / 2 - 130)
        mark(tile, centre, str(quadrant.value), style.PAPER, 80, edge=style.INK)
    total = f"{score.napsi}/{MAX_NAIL_SCORE}" if score else "no score"
    blocks = [line(Span(f"{wording.nail_name(nail)}: {total}", TITLE, bold=True)), tile]
    if score:
        blocks.append(line(*part_spans(f" matrix {_part(score.matrix)}    ", f" bed {_part(score.bed)}")))
    blocks.append(layout.note(f"Model: {_model_answer(nail)}. The free edge is at the top."))
    if not nail.reading.pits_visible:
        blocks.append(layout.note(wording.NO_PITS))
    if dark_band := wording.dark_band([nail]):
        blocks.append(layout.warning(dark_band))
    return layout.page(blocks)


def _part(quadrants: frozenset[Quadrant]) -> str:
    return f"{len(quadrants)} (in {', '.join(map(str, sorted(quadrants)))})" if quadrants else "0"


def _model_answer(nail: Nail) -> str:
    score, interval = nail.reading.score, nail.reading.interval
    if score is None or interval is None:
        return f"no score, {wording.REASONS[nail.reading.state]}"
    return f"matrix {len(score.matrix)}, bed {len(score.bed)}, likely {wording.span(interval)} in all"
