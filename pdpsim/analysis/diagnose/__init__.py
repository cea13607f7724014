"""Why a run is stuck, whatever its program."""
