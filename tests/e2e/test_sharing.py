"""A remote assessment, from the link to the corpus."""

from napsi_core.clinical.sites import Side
from napsi_train.corpus import read_corpus
from tests.e2e.scenes import TREND, days_ago, member, score, share, whole_hand


def test_a_clinician_reviews_a_visit_in_a_dozen_taps_until_revoked(service, tmp_path):
    ann, doctor = member(service), service.person("Dr Lee", username="dr_lee")
    score(ann, whole_hand(severity=1.0), days_ago(90))
    link = ann.ask("/share", "works once")
    assert "don't verify" in link.text

    doctor.open_link(link.links[0])
    doctor.press("I agree")
    request = ann.expect("Dr Lee (@dr_lee) asks", button="Allow")
    assert not any(message.photo or "Ann" in message.text for message in doctor.drain())
    ann.press("Allow", on=request)
    assert doctor.expect("Patient Ann", photo=True).protected
    trend = doctor.expect(TREND, photo=True)

    assert "Nobody is on call" in score(ann, whole_hand(Side.LEFT)).text
    score(ann, whole_hand(Side.RIGHT))
    (notice,) = doctor.drain()
    doctor.press("Review", on=notice)
    sheet = doctor.expect("10 of 10 nails", photo=True)
    taps = ["Left ring", "Matrix 1", "Done", "Right thumb", "Strike out", "Done", "Add note"]
    for label in taps:
        doctor.press(label, on=doctor.now(sheet))
        doctor.expect()
    doctor.press("Sign off", on=doctor.ask("<i>Keep going</i> & see me in May", "Your note"))

    reviewed = ann.expect("Reviewed by Dr Lee", photo=True)
    assert "9 of 10 nails" in reviewed.text
    assert "Right thumb: no score, struck out in review; model: " in reviewed.text
    assert "Note: <i>Keep going</i> & see me in May" in reviewed.text
    assert "reviewed scores where there are any" in ann.expect(TREND).text  # The baseline was not reviewed.

    doctor.press("Ann", on=doctor.ask("/patients", button="Ann"))
    doctor.press("PDF", on=doctor.expect(button="Ask for photos"))
    assert doctor.expect(document=True).document.startswith(b"%PDF")
    doctor.press("Ask for photos")
    ann.expect("asks you for new photos")

    ann.press("Allow training", on=ann.ask("/privacy", "Training: off"))
    ann.expect("Training: on")
    assert service.napsi("export-corpus", tmp_path / "corpus").returncode == 0
    labels = (tmp_path / "corpus" / "photos.jsonl").read_text()
    nails = [photo.nails[0] for photo in read_corpus(tmp_path / "corpus")]
    assert [nail.readings[0].quadrants is not None for nail in nails] == [True] * 9
    assert len({(nail.side, nail.digit) for nail in nails}) == 9
    assert {nail.unknown for nail in nails} == {frozenset({"pigment"})}
    assert not [word for word in ("Ann", "Lee", str(ann.id)) if f'"{word}' in labels]

    ann.press("Revoke", on=ann.ask("/shares", "Looked: "))
    ann.expect("no access to your record")
    doctor.drain()
    doctor.press("1 year", on=trend)
    assert not doctor.expect("no longer available").photo


def test_an_invite_comes_with_a_qr_code_and_the_patient_still_confirms(service):
    ann, doctor = member(service), member(service, "Dr Lee")
    invite = doctor.ask("/invite", photo=True)
    ann.open_link(invite.links[0])
    ann.press("Allow", on=ann.expect("Dr Lee asks"))
    assert "Patient Ann" in doctor.expect("You can now see").text


def test_one_shared_visit_comes_without_the_trend(service):
    ann, doctor = member(service), member(service, "Dr Lee")
    score(ann, whole_hand(severity=1.0), days_ago(90))
    ann.press("Share visit", on=score(ann, whole_hand()))
    assert share(ann, doctor, ann.expect("works once").links[0]).photo
    assert doctor.drain() == []


def test_nothing_about_a_patient_goes_to_a_group(service):
    ann = member(service)
    score(ann, whole_hand())
    group = service.group(ann)
    ann.say("/history", chat=group)
    ann.send_photo(whole_hand(take=1), chat=group)
    replies = [ann.expect(chat=group), ann.expect(chat=group), *ann.drain(chat=group)]
    assert ["only in private chats" in reply.text and not reply.photo for reply in replies] == [True, True]
