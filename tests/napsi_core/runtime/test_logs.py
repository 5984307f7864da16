import logging

from napsi_core.runtime.logs import RedactingFormatter


def test_a_log_line_holds_no_secret_and_no_errors_message():
    caption = "my left thumb"
    try:
        int(caption)
    except ValueError as error:
        failure = (type(error), error, error.__traceback__)
    arguments = ("http://localhost/file/bot1%3Atoken-half/a.jpg", "redis://:hunter2@localhost")
    line = RedactingFormatter(["token-half"]).format(logging.LogRecord("a", 40, "", 0, "%s %s", arguments, failure))
    assert not [secret for secret in ("token-half", "hunter2", caption) if secret in line]
    assert "int(caption)" in line
    assert line.endswith("ValueError")
