"""The points at which a kernel can stop, finest first. It stops at those from `Job.pause` up."""

CYCLE, NCYCLES, PATTERN, EPOCH, STAGE, BUDGET, SOLVED, GAVE_UP, DIVERGED = range(9)
