"""Nails, visits and courses for tests: written out, or generated."""

from datetime import UTC, date, datetime, timedelta
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st

from napsi_core.clinical.changes import MIN_SIGMA, Change
from napsi_core.clinical.course import Course
from napsi_core.clinical.findings import Reading
from napsi_core.clinical.score import Flaw, NailScore, NailState, Quadrant
from napsi_core.clinical.sites import Limb, sites_of
from napsi_core.clinical.visits import Nail, Review, Signature, Visit

START = date(2026, 1, 5)
SIGNED_AT = datetime(2026, 1, 5, 10, tzinfo=UTC)
HAND, FOOT = Limb
FINGERS, TOES = sites_of(HAND), sites_of(FOOT)
LEFT, RIGHT = FINGERS[:5], FINGERS[5:]
FAR, SHAKEN = Flaw.TOO_FAR, Flaw.BLURRED
AWKWARD = "<b>$x$ $\\frac{$ {day} =1+1 Мазь"
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
_ids = count(1)


def score(matrix, bed):
    return NailScore.of(range(1, matrix + 1), range(1, bed + 1))


def review(matrix=None, bed=None, by="Reviewer", at=SIGNED_AT):
    """With no score, the nail is struck out."""
    return Review(None if matrix is None else score(matrix, bed), by, at)


def nail(site=None, matrix=0, bed=0, *, refused=None, flaw=None, warned=False, model="1", review=None, **more):
    if refused:
        reading = Reading(refused, None, None, warned, None)
    else:
        likely = max(0, matrix + bed - 1), min(8, matrix + bed + 1)
        reading = Reading(NailState.SCORED, score(matrix, bed), likely, warned, flaw)
    limb = site.limb if site else more.get("limb", HAND)
    return Nail(next(_ids), more.get("number", 1), limb, site, reading, model, warned, review)


def nails(sites, *args, **options):
    return [nail(site, *args, number=number, **options) for number, site in enumerate(sites, 1)]


def shared_out(points, among):
    return [points // len(among) + (index < points % len(among)) for index in range(len(among))]


def adding_up_to(matrix, bed, sites=LEFT, *, reviewed=None, **options):
    """Nails with these totals by the model, and with the matrix and bed totals of `reviewed` by a clinician."""
    reviews = map(review, *(shared_out(part, sites) for part in reviewed)) if reviewed else [None] * len(sites)
    each = zip(sites, shared_out(matrix, sites), shared_out(bed, sites), reviews, strict=True)
    return [nail(site, matrix, bed, review=review, **options) for site, matrix, bed, review in each]


def visit(day, members, note="", replaced=()):
    """It is signed by each of its nails' reviewers."""
    signed = sorted({(one.review.at, one.review.reviewer) for one in members if one.review})
    signatures = tuple(Signature(author, at, note) for at, author in signed)
    return Visit(next(_ids), START + timedelta(day), tuple(members), tuple(replaced), signatures)


def course(*visits, **options):
    return Course(visits, MIN_SIGMA, **options)


def change(before, after, limb=HAND, sigma=MIN_SIGMA):
    return Change.between(visit(0, before), visit(28, after), limb, sigma)


_quadrants = st.frozensets(st.sampled_from(Quadrant))
scores = st.builds(NailScore, _quadrants, _quadrants)
_SITES = (*LEFT[:3], *TOES[:2])


@st.composite
def _visits(draw):
    """Alike within a visit, as real ones are: independent nails would seldom add up to a clear change."""
    severities = draw(st.integers(0, 4)), draw(st.integers(1, 3))
    parts = [st.integers(max(0, severity - 1), min(4, severity + 1)) for severity in severities]
    reviews = st.builds(review, *parts)
    stray_reviews = st.builds(review, st.integers(0, 4), st.integers(0, 4))
    sometimes = st.none() | reviews | stray_reviews | st.just(review())
    options = {
        "review": draw(st.sampled_from([st.none(), st.none(), reviews, stray_reviews, sometimes])),
        "flaw": draw(st.sampled_from([st.just(FAR), st.none(), st.none(), st.sampled_from([None, *Flaw])])),
        "model": draw(st.sampled_from([st.just("1")] * 6 + [st.sampled_from("12")])),
        "refused": st.sampled_from([None] * 9 + [NailState.BLURRED]),
        "warned": st.sampled_from([False] * 19 + [True]),
    }
    lacking = draw(st.sets(st.sampled_from([*_SITES, None]), max_size=2))
    members = [draw(st.builds(nail, st.just(site), *parts, **options)) for site in (*_SITES, None)]
    return visit(draw(st.integers(0, 400)), [one for one in members if one.site not in lacking])


visits = _visits()
