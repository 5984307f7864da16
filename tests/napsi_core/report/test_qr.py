import numpy as np
import segno

from napsi_core.report.qr import qr_picture
from tests.napsi_core.report.pictures import sendable


def test_the_picture_is_the_links_code_with_its_quiet_zone():
    link = "https://t.me/example_bot?start=" + "x" * 43
    picture = sendable(qr_picture(link))
    modules = np.asarray(picture)[10::20, 10::20, 0] == 0
    assert np.array_equal(modules, np.pad(np.array(segno.make_qr(link, error="m").matrix), 4))
