"""One module for each conversation."""

from importlib import import_module
from pkgutil import iter_modules


def load_all() -> None:
    """Importing a conversation enters its commands and buttons in `bot.routes`."""
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
