"""Where the model looked: each nail's Grad-CAM for matrix and for bed, with the signs that it can name."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

from napsi_core.clinical.findings import Explanation
from napsi_core.clinical.score import BED_SIGNS, MATRIX_SIGNS, MAX_NAIL_SCORE, Sign
from napsi_core.clinical.visits import Nail
from napsi_core.language import _
from napsi_core.report import layout, style, wording
from napsi_core.report.cards import not_shown
from napsi_core.report.layout import BODY, SMALL, Span, line
from napsi_core.report.tile import Size, enlarged, named_parts

MAX_EXPLAINED = 12


def explanation_picture(nails: Sequence[tuple[Nail, Image.Image, Explanation]]) -> bytes:
    """A JPEG. It explains the model's score, whatever a review says."""
    plain = [nail for nail, *_pictures in nails]
    raised = [(nail, crop, maps) for nail, crop, maps in nails if nail.reading.score and nail.reading.score.napsi]
    zero = [nail for nail in plain if nail.reading.score and not nail.reading.score.napsi]
    columns = 1 if len(raised) == 1 else 2
    width = layout.column_width(columns, 28)
    blocks = [layout.title(_("Where the model looked"))]
    blocks += layout.rows([_card(*entry, width) for entry in raised[:MAX_EXPLAINED]], columns, 28)
    if len(raised) > MAX_EXPLAINED:
        blocks.append(not_shown(len(raised) - MAX_EXPLAINED))
    if zero:
        unmarked = _("Scored 0, so nothing is marked: {nails}.").format(nails=wording.nail_names(zero))
        blocks.append(layout.paragraph(Span(unmarked)))
    if raised:
        key = _("The bright, ringed areas raised the score most (Grad-CAM). They are coarse, and outline no lesion.")
        blocks.append(layout.note(key))
    notes = [layout.note(note) for note in wording.hidden_pits(plain)]
    return layout.page([*blocks, *notes, *layout.warning(wording.dark_band(plain))])


def _card(nail: Nail, crop: Image.Image, explanation: Explanation, width: int) -> Image.Image:
    score = nail.reading.score
    assert score
    side = layout.column_width(2, 6, width)
    matrix, bed = named_parts(len(score.matrix), len(score.bed))
    parts = (
        (matrix, len(score.matrix), explanation.matrix, MATRIX_SIGNS, style.MATRIX, style.MATRIX_MARK),
        (bed, len(score.bed), explanation.bed, BED_SIGNS, style.BED, style.BED_MARK),
    )
    halves = []
    named: set[Sign] = set()
    for part, points, heat, part_signs, colour, sign in parts:
        picture = _spotlight(crop, heat, colour, (side, side)) if points else enlarged(crop, (side, side))
        halves.append(layout.stack([picture, line(Span(sign, SMALL, colour), Span(part, SMALL))], 2))
        named |= explanation.signs & part_signs if points else set()
    whose = " " + _("by the model") if nail.review else ""
    heading = Span(f"{wording.nail_name(nail)}: {score.napsi}/{MAX_NAIL_SCORE}", BODY, bold=True)
    blocks = [line(heading, Span(whose, SMALL, style.MUTED)), layout.row(halves, 6)]
    if named:
        blocks.append(layout.note(_("Looks like {signs}").format(signs=wording.signs(named)), width))
    return layout.stack(blocks, 2)


def _spotlight(crop: Image.Image, heat: NDArray[np.float32], colour: str, size: Size) -> Image.Image:
    """The nail in its own colours where the map is high and dimmed elsewhere, so that the sign itself can be seen."""
    levels = Image.fromarray((np.clip(heat, 0, 1) * 255).astype(np.uint8))
    levels = enlarged(levels.resize(crop.size, Image.Resampling.BICUBIC), size, fill="black")
    tile = enlarged(crop, size)
    dimmed = tile.convert("L").point(lambda value: value * 0.6).convert("RGB")
    tile = Image.composite(tile, dimmed, levels.point(lambda value: min(255, value * 2)))
    inside = levels.point(lambda value: 255 * (value >= 128)).filter(ImageFilter.GaussianBlur(1 + size[0] / 200))
    ring = ImageChops.darker(inside, ImageChops.invert(inside)).point(lambda value: min(255, value * 5))
    tile.paste(colour, mask=ring)
    return tile
