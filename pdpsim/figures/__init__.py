"""QPainter drawings of a snapshot. The same drawing serves the screen and every export."""

import PySide6  # noqa: F401 (pyqtgraph picks the Qt binding that is already loaded)
