"""One patient's year, from the first photo to the export."""

import csv
import io
import json
import re
import zipfile

from napsi_core.clinical.sites import Side
from tests.e2e.scenes import RESULT, TREND, days_ago, fingertips, score, whole_hand

TREATMENT = "<b>Метотрексат</b> $x$ 💊"
MONTHS = {330: 1.0, 270: 1.0, 180: 0.5, 90: 0.25}  # Days ago, and the drawn severity.


def test_a_year_of_treatment(service):
    ann = service.person("Ann")
    assert "good photo" in ann.ask("/start").text
    assert "No visits yet" in ann.ask("/history").text

    ann.send_album([whole_hand(hand, 1.0) for hand in Side], caption=days_ago(360))
    ann.press("I agree")
    baseline = ann.expect("All ten are in")
    assert f"Filed under {days_ago(360)}" in baseline.text
    assert "second visit" in ann.ask("/history", photo=True).text

    assert TREATMENT in ann.ask(f"/treatment started {TREATMENT} on {days_ago(300)}", "Noted").text
    ann.ask("/treatment", button="Stopped")
    ann.press("Stopped")
    ann.expect("What was stopped")
    assert f"{days_ago(200)}: stopped =1+1" in ann.ask(f"=1+1 {days_ago(200)}", "Noted").text

    trends = {}
    for days, severity in MONTHS.items():
        ann.send_album([whole_hand(hand, severity, take=days) for hand in Side], caption=days_ago(days))
        ann.expect(f"Visit of {days_ago(days)}")
        trends[days] = ann.expect(f"{TREND}{days_ago(days)}", photo=True).text
    assert "no clear change" in trends[270]
    assert "NAPSI-" not in trends[270]

    # Four fingertips alone: fewer nails must not pass for an improvement.
    result = score(ann, fingertips(severity=0.25), f"left hand, {days_ago(45)}")
    assert "Still missing: left thumb and right hand" in result.text
    partial = ann.expect(f"{TREND}{days_ago(45)}: ", photo=True)
    assert re.search(rf"Since the last visit \({days_ago(90)}\): \d+ → \d+, no clear change", partial.text)
    assert "Same 4 nails, the model's scores" in partial.text

    assert "Still missing: right hand" in score(ann, whole_hand(Side.LEFT, 0.0)).text
    assert "All ten are in" in score(ann, whole_hand(Side.RIGHT, 0.0)).text
    ann.drain()
    history = ann.ask("/history", TREND, photo=True)
    assert f"Since baseline ({days_ago(360)})" in history.text
    assert "better by" in history.text
    assert "(NAPSI-" in history.text
    ann.press("3 months", on=history)
    assert ann.expect(TREND, photo=True).photo != history.photo

    assert f"{days_ago(360)} against {days_ago(0)}" in ann.ask("/compare", photo=True).text
    ann.press("Choose other visits")
    ann.press(days_ago(330), on=ann.expect("Compare which"))
    ann.press(days_ago(270), on=ann.expect("with which"))
    assert "no clear change" in ann.expect(f"{days_ago(330)} against {days_ago(270)}", photo=True).text

    ann.press(days_ago(270), on=ann.ask("/visits", button=days_ago(270)))
    ann.press("Make baseline", on=ann.expect(f"Visit of {days_ago(270)}", photo=True))
    ann.expect(f"Since baseline ({days_ago(270)})")

    assert ann.ask("/report", document=True).document.startswith(b"%PDF")
    ann.say("/export")
    files = {it.filename: it.document for it in (ann.expect(document=True) for _ in range(4))}
    nails = list(csv.DictReader(io.StringIO(files["nails.csv"].decode("utf-8-sig"))))
    assert len(nails) == 64
    assert sum(int(nail["napsi"]) for nail in nails[:10]) == sum(int(it[0]) for it in RESULT.findall(baseline.text))
    assert "'=1+1" in files["treatments.csv"].decode()
    records = json.loads(files["records.json"])
    assert [entry["name"] for entry in records["treatments"]] == [TREATMENT, "=1+1"]
    assert len(records["visits"]) == 7
    assert len(zipfile.ZipFile(io.BytesIO(files["pictures.zip"])).namelist()) == 64 + 13
