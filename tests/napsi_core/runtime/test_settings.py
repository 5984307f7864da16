import pytest

from napsi_core.runtime.settings import StartupError, load_settings

ENV = "TELEGRAM_BOT_TOKEN=1:abc \r\nREDIS_URL=\r\nNAPSI_ALLOWED_USERS=5, 6\r\nNAPSI_TIME_ZONE=Europe/Kyiv\r\n"


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".env"


def test_a_file_saved_on_windows_is_read(env_file):
    env_file.write_bytes(ENV.encode("utf-8-sig"))
    settings = load_settings()
    assert settings.telegram_bot_token.get_secret_value() == "1:abc"
    assert (settings.redis_url, settings.allowed_users, settings.time_zone.key) == (None, {5, 6}, "Europe/Kyiv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ENV.encode("utf-16"), "UTF-8"),
        (b"NAPSI_TIME_ZONE=Mars/Olympus", "NAPSI_TIME_ZONE"),
        (b"NAPSI_ALLOWED_USERS=@ann", "NAPSI_ALLOWED_USERS"),
        (b"NAPSI_ALLOWED_USERS=,", "NAPSI_ALLOWED_USERS"),
        (b"NAPSI_RETENTION_DAYS=0", "NAPSI_RETENTION_DAYS"),
    ],
)
def test_a_wrong_setting_is_named(env_file, content, cause):
    env_file.write_bytes(content)
    with pytest.raises(StartupError, match=cause):
        load_settings()
