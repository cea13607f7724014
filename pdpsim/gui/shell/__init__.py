"""The main window and its frame: menus, toolbar, side column, opening and saving."""
