"""Everything in the menus. To add an entry, decorate a function with `registry.command` in a module named here."""

from . import components, editing, exporting, files, help, playing, sending, showing, viewing

__all__ = ["components", "editing", "exporting", "files", "help", "playing", "sending", "showing", "viewing"]
