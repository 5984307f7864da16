import shutil

import pytest

from napsi_cli.commands.doctor import examine
from napsi_core.runtime.settings import Settings
from tests.upgrade.kept import HERE, RECORDS, SETTINGS


def faults(settings):
    return {finding.subject: finding.text for finding in examine(settings) if not finding.well}


def test_a_working_system_gets_its_figures_and_no_secret(new_service, hand):
    service = new_service()
    ann = service.person().agree()
    ann.send_photo(hand)
    ann.expect(photo=True)
    result = service.napsi("doctor")
    assert result.returncode == 0, result.stdout
    assert all(
        words in result.stdout for words in ("@napsi_local_bot", "1 running, with model", "Photos scored: 1, median")
    )
    assert service.telegram.token not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("change", "subject", "fix"),
    [
        ({"telegram_bot_token": None}, "Token", "@BotFather"),
        ({"telegram_bot_token": "1:hunter2"}, "Token", "Copy TELEGRAM_BOT_TOKEN again"),
        ({"telegram_api_url": "http://127.0.0.1:0"}, "Token", "TELEGRAM_API_URL"),
        ({"model_dir": "nowhere"}, "Model", "NAPSI_MODEL_DIR"),
        ({"redis_url": None}, "Redis", "napsi run"),
        ({"redis_url": "redis://:hunter2@127.0.0.1:0"}, "Redis", "REDIS_URL"),
        ({"database_url": "postgresql://napsi:hunter2@/napsi?host=/nowhere"}, "Database", "DATABASE_URL"),
        ({"secret_key": "hunter2" * 8}, "Database", "Wrong key"),
    ],
)
def test_each_fault_is_named_with_its_fix(service, change, subject, fix):
    found = faults(Settings.model_validate(dict(service.settings) | change))
    assert fix in found[subject]
    assert "hunter2" not in str(found)


def test_photos_that_await_a_new_model_are_counted(tmp_path):
    settings = Settings(data_dir=tmp_path, secret_key=SETTINGS["NAPSI_SECRET_KEY"])
    shutil.copy(HERE / "0001" / RECORDS, settings.sqlite_file)
    assert "ok   Rescoring Photos that the current model has yet to score: 1." in map(str, examine(settings))


def test_stopped_parts_are_missed_and_no_records_are_made(tmp_path, redis_url):
    assert set(faults(Settings(data_dir=tmp_path, redis_url=redis_url))) == {"Token", "Bot", "Workers", "Database"}
    assert list(tmp_path.iterdir()) == []
