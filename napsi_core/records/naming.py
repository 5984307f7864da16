"""Naming the fingers of a photo whose nails come in order across the hand, seen with the tips up."""

from collections.abc import Sequence
from itertools import pairwise

from napsi_core.clinical.course import Name
from napsi_core.clinical.findings import degrees_apart
from napsi_core.clinical.score import Finger, Hand, NailState
from napsi_core.records.tables import Nail, Photo

ACROSS: dict[Hand, tuple[Name, ...]] = {
    Hand.LEFT: tuple((Hand.LEFT, finger) for finger in reversed(Finger)),
    Hand.RIGHT: tuple((Hand.RIGHT, finger) for finger in Finger),
}
BOTH_THUMBS: tuple[Name, ...] = (ACROSS[Hand.LEFT][-1], ACROSS[Hand.RIGHT][0])
_WITHOUT_THUMB = {Hand.LEFT: ACROSS[Hand.LEFT][:-1], Hand.RIGHT: ACROSS[Hand.RIGHT][1:]}
_CROSSING_DEG = 60  # A nail turned this far from both of its neighbours isn't in their row.


def namings(count: int) -> list[tuple[Name, ...]]:
    """The ways in which people hold so many nails side by side."""
    match count:
        case 1 | 2 | 3 | 5:
            runs = [row[start : start + count] for row in ACROSS.values() for start in range(len(row) - count + 1)]
            return [BOTH_THUMBS, *runs] if count == 2 else runs
        case 4:
            return list(_WITHOUT_THUMB.values())
        case 8:
            return [_WITHOUT_THUMB[Hand.LEFT] + _WITHOUT_THUMB[Hand.RIGHT]]
        case 10:
            return [ACROSS[Hand.LEFT] + ACROSS[Hand.RIGHT]]
    return []


def fingernails(photo: Photo) -> list[Nail]:
    return [nail for nail in photo.nails if not nail.dropped and nail.state is not NailState.TOENAIL]


def row_of(photo: Photo) -> list[Nail]:
    """The nails to name at one go: those of whole hands, or else all but the cut-off neighbours of a close-up."""
    nails = fingernails(photo)
    whole = [index for index, nail in enumerate(nails) if nail.state is not NailState.PARTIAL]
    return nails if len(nails) >= len(Finger) - 1 or not whole else nails[whole[0] : whole[-1] + 1]


def namings_of(photo: Photo) -> list[tuple[Name, ...]]:
    """None where a thumb lies over the fingers: it would come in the middle of the row, and shift their names."""
    row = row_of(photo)
    turns = (degrees_apart(left.tip_deg, right.tip_deg) for left, right in pairwise(row))
    sharp = [turn > _CROSSING_DEG for turn in turns]
    return [] if len(row) <= len(Finger) and any(map(all, pairwise(sharp))) else namings(len(row))


def name_of(nail: Nail) -> Name | None:
    return (nail.hand, nail.finger) if nail.hand and nail.finger else None


def name_in_order(photo: Photo, names: Sequence[Name]) -> None:
    named = dict(zip(row_of(photo), names, strict=True))
    for nail in fingernails(photo):
        _rename(nail, named.get(nail))
    photo.named_by_order = True


def name_one(nail: Nail, name: Name) -> None:
    """If another nail of the photo has that name, the two swap."""
    for other in fingernails(nail.photo):
        if name_of(other) == name:
            _rename(other, name_of(nail))
    _rename(nail, name)
    nail.photo.named_by_order = False


def set_dropped(nail: Nail, dropped: bool) -> None:
    """A false nail in a row has shifted the names that were counted along it, so they are asked for again."""
    photo, was_in_row = nail.photo, nail in row_of(nail.photo)
    nail.dropped = dropped
    names = tuple(map(name_of, row := row_of(photo)))
    if photo.named_by_order and (was_in_row or nail in row) and names not in namings(len(names)):
        for other in photo.nails:
            _rename(other, None)


def switch_hand(photo: Photo) -> None:
    nails = [nail for nail in fingernails(photo) if nail.hand]
    fingers = [nail.finger for nail in nails]
    if photo.named_by_order and len({nail.hand for nail in nails}) == 1:
        fingers.reverse()  # On the other hand the same row runs the other way.
    for nail, finger in zip(nails, fingers, strict=True):
        nail.hand, nail.finger, nail.undone = Hand.RIGHT if nail.hand is Hand.LEFT else Hand.LEFT, finger, False


def name_from_caption(photo: Photo) -> None:
    """Apply the caption's hand and fingers where they fit the nails found; otherwise leave the names alone."""
    hand, nails = photo.caption_hand, row_of(photo)
    fingers = {Finger(finger) for finger in photo.caption_fingers}
    if hand and len(fingers) == len(nails):
        name_in_order(photo, [name for name in ACROSS[hand] if name[1] in fingers])
    elif not hand and fingers == {Finger.THUMB} and len(nails) == len(BOTH_THUMBS):
        name_in_order(photo, BOTH_THUMBS)
    elif hand and any(nail.hand for nail in nails):
        if all(nail.hand is not hand for nail in nails):
            switch_hand(photo)
    elif hand and not fingers:
        fitting = [names for names in namings_of(photo) if {name[0] for name in names} == {hand}]
        if len(fitting) == 1:
            name_in_order(photo, fitting[0])


def _rename(nail: Nail, name: Name | None) -> None:
    nail.hand, nail.finger = name or (None, None)
    nail.undone = False
