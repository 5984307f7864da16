"""Whose word stands on a nail that several clinicians have signed."""

from collections.abc import Iterable

from napsi_core.clinical.visits import Review


def standing_review(reviews: Iterable[Review]) -> Review | None:
    """The latest score counts, and it belongs to whoever gave it: accepting it later makes nobody its author."""
    standing = None
    for review in sorted(reviews, key=lambda review: review.at):
        if standing is None or review.score != standing.score:
            standing = review
    return standing
