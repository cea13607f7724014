"""Every command line that the window sends is built here.

The window changes the simulation only through the command language, so each click can be echoed in
the console, kept in the journal and repeated in a lesson. To send a new command, add a function
that gives its words to `line_of`, and an example of it to tests/gui/test_commands.py.
"""

# ruff: noqa: F403
from pdpsim.gui.bridge.commands.files import *
from pdpsim.gui.bridge.commands.lines import *
from pdpsim.gui.bridge.commands.network import *
from pdpsim.gui.bridge.commands.patterns import *
from pdpsim.gui.bridge.commands.programs import *
from pdpsim.gui.bridge.commands.running import *
