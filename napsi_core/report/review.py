"""Nails as large as a phone shows them, for a clinician who is checking their quadrants."""

from collections.abc import Iterable, Sequence

from PIL import Image

from napsi_core.clinical.score import MAX_NAIL_SCORE, NailScore, Quadrant
from napsi_core.clinical.visits import Nail
from napsi_core.clinical.warnings import DarkBand
from napsi_core.language import _, ngettext
from napsi_core.report import layout, style, wording
from napsi_core.report.cards import NailCrop, cards
from napsi_core.report.layout import WIDTH, line
from napsi_core.report.strokes import mark
from napsi_core.report.tile import CORNERS, nail_tile, named_parts, part_spans

_MAX_CARDS = 60  # A reviewer should see all that they sign; more would pass Telegram's limit on height.


def review_sheet(nails: Sequence[NailCrop], warnings: Iterable[DarkBand]) -> bytes:
    """A JPEG of a whole visit, so that its scores are accepted with every nail in view."""
    title = ngettext("This visit: {count} nail", "This visit: {count} nails", len(nails)).format(count=len(nails))
    blocks = [layout.title(title), *layout.warning(wording.warnings(warnings))]
    return layout.page(blocks + cards(nails, widest_row=3 if len(nails) <= 9 else 4, most=_MAX_CARDS))


def review_picture(nail: Nail, crop: Image.Image, score: NailScore | None) -> bytes:
    """A JPEG. `score` is the review as it stands; the model's own answer is written under it."""
    tile = nail_tile(crop, score, (WIDTH, 1000))
    for quadrant, (side, end) in CORNERS.items():
        centre = tile.width / 2 + side * (tile.width / 2 - 50), tile.height / 2 - end * (tile.height / 2 - 130)
        mark(tile, centre, str(quadrant.value), style.PAPER, 80, edge=style.INK)
    total = f"{score.napsi}/{MAX_NAIL_SCORE}" if score else _("no score")
    blocks = [layout.title(_("{nail}: {score}").format(nail=wording.nail_name(nail), score=total)), tile]
    if score:
        matrix, bed = named_parts(_part(score.matrix), _part(score.bed))
        blocks.append(line(*part_spans(f"{matrix}   ", bed)))
    blocks.append(layout.note(f"{_model_answer(nail)} " + _("The free edge is at the top.")))
    blocks += map(layout.note, wording.hidden_pits([nail]))
    return layout.page([*blocks, *layout.warning(wording.dark_band([nail]))])


def _part(quadrants: frozenset[Quadrant]) -> str:
    numbers = _(", ").join(map(str, sorted(quadrants)))
    return _("{points} (in {quadrants})").format(points=len(quadrants), quadrants=numbers) if quadrants else "0"


def _model_answer(nail: Nail) -> str:
    score = nail.reading.score
    if score is None:
        return _("Model: no score, {reason}.").format(reason=wording.REFUSALS[nail.reading.state])
    return _("Model: {napsi} (matrix {matrix}, bed {bed}), {certainty}.").format(
        napsi=score.napsi, matrix=len(score.matrix), bed=len(score.bed), certainty=wording.certainty(nail)
    )
