"""The tabs in the main window's four areas. `panel` says what one is, and `registry` lists them."""
