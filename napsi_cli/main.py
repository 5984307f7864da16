"""The `napsi` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from napsi_core.settings import Settings

app = typer.Typer(
    help="Score nail psoriasis (NAPSI) from hand photos, and run the Telegram bot that follows it over time.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # They can show local variables, and so secrets.
)


@contextmanager
def operator_settings() -> Iterator["Settings"]:
    """Give the settings, and turn what the operator must fix into a plain message and an exit status of its own."""
    from napsi_core.settings import StartupError, load_settings

    try:
        yield load_settings()
    except StartupError as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(os.EX_CONFIG) from None


@app.command()
def bot() -> None:
    """Run only the Telegram side. Needs TELEGRAM_BOT_TOKEN and REDIS_URL."""
    with operator_settings() as settings:
        from bot.app import run as run_bot

        run_bot(settings)


@app.command()
def worker() -> None:
    """Run one worker that scores photos. Needs REDIS_URL."""
    with operator_settings() as settings:
        from worker.main import run as run_worker

        run_worker(settings)


@app.command()
def export_corpus(folder: Annotated[Path, typer.Argument(file_okay=False, help="Where to write the corpus.")]) -> None:
    """Write reviewed nails of consenting patients as a corpus."""
    with operator_settings() as settings:
        from napsi_core.records.corpus import export_corpus as export
        from napsi_core.records.database import Database

        typer.echo(f"Wrote {export(Database.open(settings), folder)} reviewed nails to {folder}.")
