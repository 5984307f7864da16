from datetime import date

from napsi_core.clinical.treatments import Period, Treatment, periods


def test_starts_are_paired_with_stops():
    days = [date(2026, month, 1) for month in range(1, 6)]
    events = zip(("Cream", "Pills", "cream", "CREAM", "Cream"), days, (False, True, True, False, False), strict=True)
    assert periods(Treatment(*event) for event in events) == [
        Period("Cream", days[0], days[2]),
        Period("Pills", None, days[1]),
        Period("Cream", days[3], None),
    ]


def test_a_shorter_name_stops_the_one_treatment_that_it_fits():
    start, stop = date(2026, 1, 1), date(2026, 3, 1)
    started = [Treatment(name, start) for name in ("MTX 15 mg", "steroid cream", "vitamin D cream")]
    assert periods([*started, Treatment("mtx", stop, stopped=True), Treatment("cream", stop, stopped=True)]) == [
        Period("MTX 15 mg", start, stop),
        Period("steroid cream", start, None),
        Period("vitamin D cream", start, None),
        Period("cream", None, stop),
    ]
