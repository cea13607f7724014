"""Times pdpsim and prints Markdown tables. For Linux; see docs/speed.md."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The baselines get one core, as pdpsim does.
