"""Run as a process of its own: starts as `pdpsim` does, and prints a line at each milestone."""

import sys
from pathlib import Path

import pdpsim.cli  # noqa: F401  (It is part of what a launch waits for.)

from .driver import Driver
from .measuring import megabytes

home, *examples = sys.argv[1:]
driver = Driver(Path(home))
driver.wait_for(lambda: driver.frames and len(driver.controller.snapshot.patterns))
print("usable", flush=True)
driver.press_train()
driver.wait_for(lambda: driver.controller.snapshot.run.presented)
print("training", flush=True)
driver.go_flat_out()
driver.settle()
for example in examples:
    driver.do(f"example {example}\nspeed max")
    driver.press_train()
    driver.settle()
    for panel_id in driver.window.panels:
        driver.window.show_panel(panel_id)
        driver.settle()
print(megabytes(), flush=True)
driver.close()
