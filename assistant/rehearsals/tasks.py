from assistant.rehearsals import offering, runs, working
from knowledge import background

LANE = background.Lane(runs.WORK, (offering, working))


def work_a_slice() -> None:
    background.work_a_slice(LANE)


def sweep() -> None:
    background.sweep(LANE)
    runs.tidy()
