"""The window. Each folder imports only from those below it in this list.

shell/        the main window and its frame: menus, toolbar, side column, opening and saving
panels/       the tabs in the main window's four areas
experiments/  the windows that train many seeds (beside panels/: neither imports the other)
dialogs/      forms whose OK button sends a command
widgets/      the pieces that all of those are built from
bridge/       the way to the simulation: commands go in, and snapshots come out
"""
