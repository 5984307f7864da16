"""A card for each nail: its name, its enlarged picture, and its score or the reason for having none."""

from collections.abc import Sequence

from PIL import Image

from napsi_core.clinical.course import Nail
from napsi_core.clinical.score import MAX_NAIL_SCORE
from napsi_core.report import layout, style, wording
from napsi_core.report.layout import BODY, SMALL, Span, line
from napsi_core.report.tile import nail_tile, part_spans

NailCrop = tuple[Nail, Image.Image]
MAX_CARDS = 20  # Four hands; more would make the picture too tall to read.
_GAP = 10


def cards(nails: Sequence[NailCrop], widest_row: int = 5, most: int = MAX_CARDS) -> list[Image.Image]:
    """Rows of cards, then the notes that explain them."""
    blocks = _rows(nails[:most], widest_row)
    if len(nails) > most:
        blocks.append(layout.note(f"And {len(nails) - most} more, not shown."))
    if any(nail.score for nail, _ in nails):
        blocks.append(layout.legend())
    if any(_may_hide_pits(nail) for nail, _ in nails):
        blocks.append(layout.note(f"* {wording.NO_PITS}"))
    return blocks


def _rows(nails: Sequence[NailCrop], widest_row: int) -> list[Image.Image]:
    if len(nails) <= 2:
        return layout.rows([_wide_card(*shown, alone=len(nails) == 1) for shown in nails], 2, 2 * _GAP)
    columns = min(len(nails), widest_row)
    return layout.rows([_card(*shown, layout.column_width(columns, _GAP)) for shown in nails], columns, _GAP)


def _card(nail: Nail, crop: Image.Image, width: int) -> Image.Image:
    blocks = [
        line(Span(wording.nail_name(nail), SMALL, bold=True)),
        nail_tile(crop, nail.score, (width, min(300, round(width * 1.15)))),
    ]
    if nail.score:
        score = Span(f"{nail.score.napsi}/{MAX_NAIL_SCORE} ", 36, bold=True)
        blocks.append(line(score, *part_spans(_matrix(nail), len(nail.score.bed), SMALL)))
    return layout.stack(blocks + _remarks(nail, width, centred=True), 2, centred=True)


def _wide_card(nail: Nail, crop: Image.Image, *, alone: bool) -> Image.Image:
    width = layout.column_width(1 if alone else 2, 2 * _GAP)
    tile = nail_tile(crop, nail.score, (440, 440) if alone else (280, 320))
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
