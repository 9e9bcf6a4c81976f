"""Tasks take turns while their jobs run elsewhere, and nothing is made or run twice."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from corpuslens.cache import Cache
from corpuslens.jobs import Jobs
from corpuslens.progress import Progress
from corpuslens_analyses import tasks
from corpuslens_analyses.workbench import shared
from support import make_bench, make_dataset


@pytest.fixture
def pool():
    with ThreadPoolExecutor(4) as threads:
        yield threads


def test_nested_tasks_all_wait_at_the_same_time(pool):
    barrier = Barrier(4, timeout=20)  # It opens only when all four jobs have been submitted.

    def leaf(number):
        tasks.result_of(pool.submit(barrier.wait))
        return -number

    found = tasks.together(lambda pair: tasks.together(leaf, pair), [(1, 2), (3, 4)])
    assert found == [[-1, -2], [-3, -4]]


def test_a_failure_ends_the_other_tasks(pool):
    barrier, ended = Barrier(2, timeout=20), []

    def work(fails):
        if fails:
            raise ValueError("broken")
        try:
            tasks.result_of(pool.submit(barrier.wait))
        finally:
            ended.append(True)

    with pytest.raises(ValueError, match="broken"):
        tasks.together(work, [False, True])
    barrier.wait()
    assert ended == [True]


def test_a_shared_input_is_made_once_and_each_task_notes_only_its_own_reads(pool):
    bench, barrier, made = make_bench(), Barrier(2, timeout=20), []

    @shared
    def slow(bench):
        made.append(bench.settings.seed)
        tasks.result_of(pool.submit(barrier.wait))

    def work(setting):
        with bench.recording() as reads:
            getattr(bench.settings, setting)
            barrier.wait() if setting == "epochs" else slow(bench)
        return {read.arguments[0] for read in reads}

    found = tasks.together(work, ["topics", "sample", "epochs"])
    assert found == [{"topics", "seed"}, {"sample", "seed"}, {"epochs"}]
    assert made == [0]


def doubled(number):
    return 2 * number


def test_a_job_that_two_tasks_ask_for_runs_once(pool, tmp_path):
    barrier, run = Barrier(2, timeout=20), []

    def execute(job, calls):
        run.extend(calls.values())
        tasks.result_of(pool.submit(barrier.wait))
        yield from ((key, job(*call)) for key, call in calls.items())

    jobs = Jobs(Cache(tmp_path), Progress(quiet=True), execute)
    found = tasks.together(lambda calls: jobs(doubled, calls, ""), [[(1,), (2,)], [(2,), (3,)]])
    assert found == [[2, 4], [4, 6]]
    assert run == [(1,), (2,), (3,)]


def test_forgetting_a_language_keeps_the_inputs_of_the_others():
    bench, made = make_bench(), []
    english = make_dataset(["abuse", "none"], text=["a", "b"])
    noted = shared(lambda bench, argument: made.append(argument))
    for _ in range(2):
        for argument in (english, "en", "de"):
            noted(bench, argument)
        bench.forget("en")
    assert made == [english, "en", "de", english, "en"]
