"""Findings that are no warning, but are worth a word."""

from collections.abc import Iterable

from napsi_core.clinical.visits import Nail, tallies


def is_one_lifted(nails: Iterable[Nail]) -> bool:
    """Psoriasis seldom keeps to one nail, so a single fingernail or toenail that stays lifted needs a look."""
    return any(sum(bool(nail.score and nail.score.bed) for nail in tally.nails) == 1 for tally in tallies(nails))
