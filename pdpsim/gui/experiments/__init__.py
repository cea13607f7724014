"""The Experiments window and the studies' windows."""

from pdpsim.gui.experiments.menus import add_menus

__all__ = ["add_menus"]
