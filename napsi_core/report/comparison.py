"""The same nails in two visits, side by side."""

from collections.abc import Callable

from PIL import Image

from napsi_core.clinical.course import Change, Course, Nail, NailChange, Visit
from napsi_core.clinical.score import FINGERNAILS, MAX_NAIL_SCORE, Finger, Hand, NailScore
from napsi_core.report import layout, style, wording
from napsi_core.report.layout import BODY, SMALL, TITLE, Span, line
from napsi_core.report.tile import nail_tile

LoadCrop = Callable[[Nail], Image.Image]


def comparison_picture(course: Course, earlier: Visit, later: Visit, load_crop: LoadCrop) -> bytes:
    """A JPEG. The visits may be given in either order."""
    earlier, later = sorted((earlier, later), key=lambda visit: visit.at)
    blocks = [line(Span(f"{wording.day(earlier.at)} → {wording.day(later.at)}", TITLE, bold=True))]
    if change := Change.between(earlier, later, course.sigma):
        from_baseline = course.baseline is not None and course.baseline.id == earlier.id
        blocks.append(layout.paragraph(Span(wording.verdict(change, from_baseline=from_baseline), 36, bold=True)))
        blocks.append(layout.note(wording.basis(change)))
    else:
        blocks.append(layout.paragraph(Span(wording.NOT_COMPARABLE)))
    if dark_band := wording.dark_band(later.nails) or wording.dark_band(earlier.nails):
        blocks.append(layout.warning(dark_band))
    blocks += _pairs(earlier, later, load_crop) or [*_apart(earlier, load_crop), *_apart(later, load_crop)]
    return layout.page([*blocks, layout.legend()])


def _pairs(earlier: Visit, later: Visit, load_crop: LoadCrop) -> list[Image.Image]:
    # By finger and then hand, which puts the left hand in the left column when both are whole.
    names = [(hand, finger) for finger in Finger for hand in Hand]
    shared = [name for name in names if name in earlier.named and name in later.named]
    if not shared:
        return []
    columns = 1 if len(shared) <= 2 else 2
    side = layout.column_width(2, 6, layout.column_width(columns, 28))
    cards = [_pair(earlier.named[name], later.named[name], load_crop, side) for name in shared]
    blocks = [layout.note("In each pair the earlier photo is on the left."), *layout.rows(cards, columns, 28)]
    if left_out := len({*earlier.named, *later.named}) - len(shared) + len(earlier.unnamed) + len(later.unnamed):
        blocks.append(layout.note(f"Left out: {wording.count(left_out, 'nail')}, unnamed or in one visit only."))
    return blocks


def _pair(earlier: Nail, later: Nail, load_crop: LoadCrop, side: int) -> Image.Image:
    change = NailChange.between(earlier, later)
    tiles = [
        nail_tile(load_crop(nail), _compared(nail, change), (side, round(side * 0.9))) for nail in (earlier, later)
    ]
    spans = [Span(f"{wording.nail_name(later)}  ", SMALL)]
    if change:
        remark = " bed only" * change.bed_only + f" {style.REVIEWED_MARK}" * change.reviewed
        if not change.reviewed and (earlier.review or later.review):
            remark += "" if change.bed_only else " (model)"
        spans += [Span(f"{change.before} → {change.after}", BODY, bold=True), Span(remark, SMALL, style.MUTED)]
    else:
        spans.append(Span("not compared", BODY, style.MUTED))
    return layout.stack([line(*spans), layout.row(tiles, 6)], 2)


def _compared(nail: Nail, change: NailChange | None) -> NailScore | None:
    """Just the quadrants that entered the change, so that marks and numbers agree."""
    if change is None:
        return None
    score = nail.reviewed_score if change.reviewed else nail.model_score
    return NailScore.of(bed=score.bed) if score and change.bed_only else score


def _apart(visit: Visit, load_crop: LoadCrop) -> list[Image.Image]:
    width = layout.column_width(5, 10)
    cards = []
    for nail in visit.listed[:FINGERNAILS]:
        score = f"{nail.score.napsi}/{MAX_NAIL_SCORE}" if nail.score else "No score"
        score += f" {style.REVIEWED_MARK}" if nail.review else ""
        tile = nail_tile(load_crop(nail), nail.score, (width, width))
        blocks = [line(Span(wording.nail_name(nail), SMALL)), tile, line(Span(score, BODY, bold=True))]
        cards.append(layout.stack(blocks, 2, centred=True))
    total = visit.total if visit.total.nails else "no score"
    return [line(Span(f"{wording.day(visit.at)}: {total}", BODY, bold=True)), *layout.rows(cards, 5, 10)]
