import os
from threading import Barrier

from napsi_core.vision.threads import thread_pool


def cores_of_each_thread(count):
    together = Barrier(count)

    def cores(_):
        together.wait(timeout=10)
        return os.sched_getaffinity(0)

    with thread_pool(count) as pool:
        return list(pool.map(cores, range(count)))


def test_a_pool_with_all_the_cores_gives_each_thread_its_own():
    allowed = os.sched_getaffinity(0)
    assert sorted(map(tuple, cores_of_each_thread(len(allowed)))) == [(core,) for core in sorted(allowed)]
    assert os.sched_getaffinity(0) == allowed


def test_one_thread_workers_are_not_all_put_on_the_same_core():
    assert cores_of_each_thread(1) == [os.sched_getaffinity(0)]
