import io
from dataclasses import replace

import pytest
from PIL import ExifTags, Image, ImageFilter

from napsi_core.clinical.score import Finger, Hand, NailState
from napsi_core.vision.assessor import Assessor
from napsi_core.vision.finder import Candidate
from napsi_core.vision.scorer import MEMBERS
from tests.support.photos import drawn_jpeg, jpeg


def picture(data):
    return Image.open(io.BytesIO(data))


def scores(assessment):
    return {(nail.hand, nail.finger): nail.reading.score and nail.reading.score.napsi for nail in assessment.nails}


@pytest.mark.parametrize("side", Hand)
def test_a_flat_hand_gives_five_named_nails(assessor, side):
    found = scores(assessor.assess(drawn_jpeg(hand=side, severity=0)))
    assert found == {(side, finger): 0 for finger in Finger}


def test_turning_the_photo_keeps_names_and_scores(assessor, hand):
    upright = scores(assessor.assess(hand))
    turned = scores(assessor.assess(jpeg(picture(hand).transpose(Image.Transpose.ROTATE_90))))
    assert turned.keys() == upright.keys()
    assert all(abs(turned[name] - upright[name]) <= 1 for name in upright)


def test_places_are_in_pixels_of_the_original_even_when_it_is_decoded_smaller(assessor, hand):
    small, large = (
        assessor.assess(hand),
        assessor.assess(jpeg(picture(hand).resize([4 * s for s in picture(hand).size]))),
    )
    assert (large.width, max(large.photo.size)) == (4 * small.width, 2560)
    for near, far in zip(large.nails, small.nails, strict=True):
        assert (near.plate.x, near.plate.y) == pytest.approx((4 * far.plate.x, 4 * far.plate.y), abs=25)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (640, 480)])
def test_a_blank_picture_has_no_nails(assessor, size):
    blank = jpeg(Image.new("RGB", size, (205, 160, 140)))
    assert assessor.assess(blank).nails == ()
    assert not any(nail.reading.score for nail in assessor.assess_nail(blank).nails)


def test_tiny_nails_get_a_reason_and_no_score(assessor, hand):
    nails = assessor.assess(jpeg(picture(hand).reduce(4))).nails
    assert {(nail.reading.state, nail.reading.score) for nail in nails} == {(NailState.TOO_SMALL, None)}


def test_blurred_nails_get_a_reason_and_no_score(assessor, hand):
    nails = assessor.assess(jpeg(picture(hand).filter(ImageFilter.GaussianBlur(6)))).nails
    assert {(nail.reading.state, nail.reading.score) for nail in nails} == {(NailState.BLURRED, None)}


def test_a_nail_scores_the_same_alone_as_among_others(assessor, hand):
    nails = assessor.assess(hand).nails
    assert [assessor.rescore([nail.crop])[0] for nail in nails] == [nail.reading for nail in nails]


def test_ten_different_members_vote(assessor, hand):
    [votes] = assessor.networks.vote([assessor.assess(hand).nails[0].crop])
    assert len({member.tobytes() for member in votes.quadrants}) == MEMBERS == 10


def test_only_what_was_scored_is_explained(assessor):
    nails = [nail for severity in (0, 1) for nail in assessor.assess(drawn_jpeg(severity=severity)).nails]
    assert any(nail.reading.score.bed for nail in nails)
    for nail, why in zip(nails, assessor.explain([nail.crop for nail in nails]), strict=True):
        assert (why.matrix.max(), why.bed.max()) == (bool(nail.reading.score.matrix), bool(nail.reading.score.bed))
        assert why.signs <= set(assessor.manifest.named_signs if nail.reading.score.napsi else ())


def test_a_real_phone_photo_gives_its_five_nails(assessor, shared):
    assessment = assessor.assess((shared / "files" / "phone-hand-1.jpg").read_bytes())
    assert (assessment.width, assessment.height) == (3024, 4032)
    assert [(nail.hand, nail.finger) for nail in assessment.nails] == [(Hand.LEFT, f) for f in reversed(Finger)]


def test_a_doubtful_nail_straight_behind_a_sure_one_is_a_knuckle(assessor, hand, monkeypatch):
    found = assessor.networks.find(picture(hand))
    ring = found[0].plate
    behind, beside = (replace(ring, x=x, y=y) for x, y in (ring.point(0, -3), ring.point(3, 0)))
    crop = assessor.assess(hand).nails[0].crop
    monkeypatch.setattr("napsi_core.vision.assessor.cut_crop", lambda *_: crop)
    doubts = [Candidate(ring, 0.9, 0), Candidate(behind, 0.5, 0), Candidate(beside, 0.5, 0)]
    monkeypatch.setattr(
        assessor.networks, "find", lambda seen: [doubt.scaled(seen.width / picture(hand).width) for doubt in doubts]
    )
    places = sorted(nail.plate.box for nail in assessor.assess(hand).nails)
    assert places == [pytest.approx(box) for box in sorted([ring.box, beside.box])]


@pytest.mark.parametrize(("size", "on_its_side"), [((4032, 3024), False), ((4032, 3024), True), ((5184, 3456), False)])
def test_a_distant_hand_in_a_large_photo_is_cut_at_full_size(assessor, size, on_its_side):
    photo, exif = Image.new("RGB", size, (110, 125, 140)), Image.Exif()
    photo.paste(picture(drawn_jpeg(severity=0)), (1400, size[1] - picture(drawn_jpeg()).height))
    if on_its_side:
        photo, exif[ExifTags.Base.Orientation] = photo.transpose(Image.Transpose.ROTATE_90), 6
    photo.save(file := io.BytesIO(), "JPEG", quality=92, exif=exif)
    nails = assessor.assess(file.getvalue()).nails
    assert [nail.reading.score.napsi for nail in nails] == [0] * 5
    assert [nail.crop.width for nail in nails] == pytest.approx([2 * nail.plate.width for nail in nails], abs=2)


@pytest.mark.parametrize("threads", [1, 3])
def test_the_number_of_threads_changes_nothing(assessor, hand, threads):
    assert Assessor(threads=threads).assess(hand).nails == assessor.assess(hand).nails
