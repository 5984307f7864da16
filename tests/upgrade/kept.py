"""What a kept release consists of, and the settings that it was written with."""

from pathlib import Path

HERE = Path(__file__).parent
RECORDS, CHATS = "napsi.sqlite3", "chats.json"
SETTINGS = {
    "NAPSI_SECRET_KEY": "a key for tests, long enough to pass",
    "NAPSI_TIME_ZONE": "Pacific/Auckland",  # Its summer noon is still yesterday in UTC.
}
