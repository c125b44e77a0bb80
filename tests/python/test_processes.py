"""multiprocessing: a forked worker stays on the CPU, and a spawned one starts its own device."""

WALKS = "[{2: 4}, {3: 6}, {4: 8}] {5: 10}\n"
IN_THE_PARENT, IN_THE_WORKERS = 1 + 4, 1 + 2 + 3


def test_fork(python):
    outcome = python("-m", "pool", "fork")
    assert (outcome.status, outcome.output) == (0, WALKS)
    products = outcome.report["calls"]["GrB_vxm"]
    assert products["device"] == IN_THE_PARENT
    assert products["reasons"] == {"forked": IN_THE_WORKERS}


def test_spawn(python):
    outcome = python("-m", "pool", "spawn")
    assert (outcome.status, outcome.output) == (0, WALKS)
    products = outcome.report["calls"]["GrB_vxm"]
    assert products["device"] > IN_THE_PARENT + IN_THE_WORKERS
    assert products["cpu"] == 0
