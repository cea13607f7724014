"""The pieces that panels, dialogs and windows are built from."""
