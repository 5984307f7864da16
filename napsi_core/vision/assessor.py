"""Photo in, named and scored nails out. The worker, the command line and the evaluation all go through here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import tee
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from napsi_core.clinical.findings import CROP_MARGIN, Assessment, Explanation, FoundNail, Plate, Reading
from napsi_core.clinical.score import BED_SIGNS, MATRIX_SIGNS, Flaw, NailState
from napsi_core.clinical.sites import Limb, Side, Site
from napsi_core.vision.bundle import Bundle
from napsi_core.vision.decode import comes_out_smaller, decode
from napsi_core.vision.finder import Candidate
from napsi_core.vision.heap import reuse_freed_memory
from napsi_core.vision.naming import across, name_fingers
from napsi_core.vision.networks import Networks
from napsi_core.vision.photo import Decoded
from napsi_core.vision.pixels import crop_reach, cut_crop
from napsi_core.vision.scorer import BED, MATRIX, Flag, Votes

DECODED_SIDE = 1900  # Half of a 12-megapixel JPEG, whose long side is 3968 px or more.
KEPT_SIDE = 2560
MAP_SIDE = 80
DOUBTFUL, SURE = 0.6, 0.65
BESIDE_A_WHOLE_HAND = 0.45  # The confidence that a further nail needs once a hand's five are accounted for.
KNUCKLE_REACH = 6  # Nail lengths from the nail back to the finger's middle joint.


class Assessor:
    def __init__(self, model_dir: Path | None = None, threads: int = 0) -> None:
        reuse_freed_memory()
        bundle = Bundle.open(model_dir)
        self.manifest = bundle.manifest
        self.networks = Networks(bundle, threads)

    @property
    def version(self) -> str:
        return self.manifest.version

    def assess(self, data: bytes) -> Assessment:
        """Find, name and score the nails in a photo. Raises `UnreadablePhotoError`."""
        threads = self.networks.threads
        larger = self._larger_decoding(data)
        photo = decode(data, DECODED_SIDE)
        overview = photo.whole(self.manifest.passes[0].side, threads.map)
        kept = threads.submit(photo.whole, KEPT_SIDE)
        candidates = [found.scaled(max(photo.size) / max(overview.size)) for found in self.networks.find(overview)]
        sources = [
            larger() if photo.scale < 1 and found.plate.width * photo.scale < self.manifest.pit_width else photo
            for found in candidates
        ]
        nails = self._nails(candidates, sources)
        return Assessment(self.version, *photo.size, kept.result(), photo.taken_at, nails)

    def assess_nail(self, data: bytes) -> Assessment:
        """Score a picture that is one nail, already cropped, tip up."""
        photo = decode(data, DECODED_SIDE)
        kept = photo.whole(KEPT_SIDE)
        plate = self.networks.locate(kept).scaled(max(photo.size) / max(kept.size))
        nails = self._nails([Candidate(plate, confidence=1, toe=None)], [photo])
        return Assessment(self.version, *photo.size, kept, photo.taken_at, nails)

    def rescore(self, crops: Sequence[Image.Image]) -> list[Reading]:
        """Score stored crops again. They were fit to score once, so none is refused now."""
        votes = self.networks.vote(crops)
        return [self._read(crop, each) for crop, each in zip(crops, votes, strict=True)]

    def explain(self, crops: Sequence[Image.Image]) -> list[Explanation]:
        return [self._explanation(votes) for votes in self.networks.vote(crops)]

    def _larger_decoding(self, data: bytes) -> Callable[[], Decoded]:
        """For nails that lose their pits when the photo is decoded smaller.

        A 12-megapixel hand often has one, and a core is idle during the first decoding, so there it starts at once.
        """
        decoding = partial(decode, data, 2 * DECODED_SIDE)
        if comes_out_smaller(data, DECODED_SIDE) and not comes_out_smaller(data, KEPT_SIDE):
            return self.networks.threads.submit(decoding).result
        return cache(decoding)

    def _read(self, crop: Image.Image, votes: Votes) -> Reading:
        limits = self.manifest.thresholds
        reasons = {
            NailState.POLISH: votes.chance(Flag.POLISH) >= limits.polish,
            NailState.TOO_SMALL: self._too_small(crop),
            NailState.BLURRED: votes.chance(Flag.BLURRED) >= limits.blurred,
            NailState.PARTIAL: votes.chance(Flag.PARTIAL) >= limits.partial,
        }
        return self._reading(crop, votes, next((state for state, holds in reasons.items() if holds), NailState.SCORED))

    def _reading(self, crop: Image.Image, votes: Votes, state: NailState) -> Reading:
        scored = state is NailState.SCORED
        return Reading(
            state=state,
            score=votes.score() if scored else None,
            interval=votes.interval(self.manifest.interval_spread) if scored else None,
            pigment=votes.chance(Flag.PIGMENT) >= self.manifest.thresholds.pigment,
            flaw=None if crop.width / CROP_MARGIN >= self.manifest.pit_width else Flaw.TOO_FAR,
        )

    def _nails(self, candidates: list[Candidate], sources: list[Decoded]) -> tuple[FoundNail, ...]:
        """The candidates that prove to be nails. Each is placed in the original's pixels, and cut from its source."""
        as_they_are_cut, cut = tee(map(_crop, sources, candidates))
        all_votes, crops = self.networks.vote(as_they_are_cut), list(cut)
        looked_at = zip(candidates, crops, all_votes, self._confidences(candidates, crops, all_votes), strict=True)
        kept = [nail for nail in looked_at if nail[-1] >= self.manifest.thresholds.nail]
        toe_chances = _toe_chances([(found, votes) for found, _, votes, _ in kept])
        nails = [
            FoundNail(found.plate, Limb.FOOT if toe >= self.manifest.thresholds.toe else Limb.HAND, None, {}, self._read(crop, votes), crop, confidence)
            for (found, crop, votes, confidence), toe in zip(kept, toe_chances, strict=True)
        ]
        return _named_in_order(nails)

    def _confidences(self, candidates: list[Candidate], crops: list[Image.Image], votes: list[Votes]) -> list[float]:
        """The scorer checks the finder. It can't judge a tiny nail, so there the photo's surest nail vouches for it."""
        checked = [found.confidence * (1 - v.chance(Flag.NO_NAIL)) for found, v in zip(candidates, votes, strict=True)]
        vouched = [
            max(own, found.confidence * max(checked)) if self._too_small(crop) else own
            for found, crop, own in zip(candidates, crops, checked, strict=True)
        ]
        nails = [(found.plate, confidence) for found, confidence in zip(candidates, vouched, strict=True)]
        sure = [plate for plate, confidence in nails if confidence > SURE]
        return [0 if confidence < DOUBTFUL and _is_knuckle(plate, sure) else confidence for plate, confidence in nails]

    def _too_small(self, crop: Image.Image) -> bool:
        return min(crop.size) / CROP_MARGIN < self.manifest.min_width

    def _explanation(self, votes: Votes) -> Explanation:
        score, blank = votes.score(), np.zeros((MAP_SIDE, MAP_SIDE), np.float32)
        possible = (MATRIX_SIGNS if score.matrix else frozenset()) | (BED_SIGNS if score.bed else frozenset())
        named = possible.intersection(self.manifest.named_signs)
        return Explanation(
            matrix=self._over_crop(votes.maps[MATRIX]) if score.matrix else blank,
            bed=self._over_crop(votes.maps[BED]) if score.bed else blank,
            signs=frozenset(sign for sign in named if votes.sign_chance(sign) >= self.manifest.thresholds.sign),
        )

    def _over_crop(self, cells: NDArray[np.float32]) -> NDArray[np.float32]:
        """A map of the part that the scorer saw, placed in the whole crop."""
        rim = round(MAP_SIDE * (1 - self.manifest.scorer_margin / CROP_MARGIN) / 2)
        seen = np.asarray(Image.fromarray(cells).resize((MAP_SIDE - 2 * rim,) * 2, Image.Resampling.BILINEAR))
        return np.pad(seen / (seen.max() or 1), rim)


def _crop(photo: Decoded, found: Candidate) -> Image.Image:
    plate = found.plate.scaled(photo.scale)
    left, top, _, _ = box = crop_reach(plate, photo.decoded_size)
    return cut_crop(photo.part(box), replace(plate, x=plate.x - left, y=plate.y - top))


def _is_knuckle(plate: Plate, sure_nails: Iterable[Plate]) -> bool:
    """A finger has one nail, so what lies straight behind one is a wrinkled or scaly joint."""
    places = (nail.locate(plate.x, plate.y) for nail in sure_nails)
    return any(abs(side) < 0.7 and -KNUCKLE_REACH < along < -0.5 for side, along in places)


def _toe_chances(nails: list[tuple[Candidate, Votes]]) -> list[float]:
    """Finder and scorer vote on each nail, and the photo's other nails count as much: feet don't come with hands."""
    own = [
        fmean(chance for chance in (found.toe, votes.chance(Flag.TOE)) if chance is not None) for found, votes in nails
    ]
    return [(chance + fmean(own)) / 2 for chance in own]


def _named_in_order(nails: list[FoundNail]) -> tuple[FoundNail, ...]:
    """The left hand, then the right, then nails with no name; each from left to right with the tips up."""
    names = name_fingers([nail.plate for nail in nails if nail.limb is Limb.HAND])
    kept = {}
    for nail in nails:
        if name := names.get(nail.plate):
            kept[nail.plate] = replace(nail, site=Site(Limb.HAND, *name), digit_if=dict.fromkeys(Side, name[1]))
        elif not names or (nail.confidence >= BESIDE_A_WHOLE_HAND and not _is_knuckle(nail.plate, names)):
            kept[nail.plate] = nail
    hands = ([plate for plate, nail in kept.items() if (nail.site and nail.site.side) is hand] for hand in (*Side, None))
    return tuple(kept[plate] for plates in hands for plate in across(plates))
