"""The machinery of `make bench`. Nothing here depends on how fast the machine is."""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import psutil
import pytest

from corpuslens.cache import Cache
from corpuslens.declarations.entries import resolve
from corpuslens.reading.load import load


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return import_module


def test_the_callers_thread_settings_reach_neither_side(module, monkeypatch):
    tuning = ["OMP_NUM_THREADS", "OMP_WAIT_POLICY", "OPENBLAS_NUM_THREADS", "GOMP_SPINCOUNT"]
    for name in [*tuning, "HF_HOME"]:
        monkeypatch.setenv(name, "1")
    script = "import os; print(*os.environ, sep='\\n')"
    run = module("timing").timed(sys.executable, "-c", script, env={"EXTRA": "1"})
    names = {line for _, line in run.lines}
    assert names >= {"HF_HOME", "EXTRA"}
    assert names.isdisjoint(tuning)


def test_a_command_that_fails_is_not_timed(module):
    timing = module("timing")
    with pytest.raises(timing.Failure, match="status 1:\nno such file"):
        timing.timed(sys.executable, "-c", "raise SystemExit('no such file')")


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux gives the proportional size")
def test_pages_that_processes_share_count_once(module):
    script = (
        "import os, time; block = b'x' * 200_000_000\n"
        "child = os.fork(); time.sleep(1)\n"
        "if child: os.wait()"
    )
    assert 0.19 < module("timing").timed(sys.executable, "-c", script).gigabytes < 0.3


def test_a_server_is_stopped_when_it_has_answered(module):
    script = "import os, time; print(os.getpid(), flush=True); time.sleep(600)"
    run = module("timing").timed(sys.executable, "-c", script, until=str.strip)
    assert not psutil.pid_exists(int(run.lines[0][1]))


def test_a_long_side_runs_once_and_a_short_one_three_times(module):
    timing = module("timing")
    runs = timing.in_turn(lambda: timing.Timing(59), lambda: timing.Timing(61))
    assert list(map(len, runs)) == [3, 1]


def test_a_target_is_judged_on_the_median_time_and_the_highest_memory(module):
    figures, run = module("figures"), module("timing").Timing
    ours = [run(9, 1), run(10, 5), run(50, 1)]
    assert figures.faster("", ours, "peer", [run(60)], 6).is_met
    assert not figures.faster("", ours, "peer", [run(59.9)], 6).is_met
    assert figures.slower("", ours, "idle", [run(8)], 1.3).is_met
    assert not figures.slower("", ours, "idle", [run(7)], 1.3).is_met
    assert figures.within("", ours, 10, 5).is_met
    assert not figures.within("", ours, 10, 4).is_met
    assert not figures.within("", ours, 9).is_met


def test_a_row_that_fails_is_reported_and_the_others_go_on(module, tmp_path):
    figure = module("figures").Figure

    def broken(inputs):
        yield figure("Before the fault", "1 s")
        raise OSError("The disk is full.")

    rows = {"broken": broken, "sound": lambda inputs: [figure("After", "2 s", is_met=True)]}
    assert module("compare").run(rows, None, "A machine.", tmp_path / "out.md") == ["broken"]
    assert (tmp_path / "out.md").read_text().splitlines()[4:7] == [
        "| Before the fault | 1 s |  |  |  |  |",
        "| `broken` | The measurement failed. |  |  |  | **no** |",
        "| After | 2 s |  |  |  | yes |",
    ]


@pytest.mark.parametrize("needed", [3, 4, 57, 999, 1000])
def test_shap_gets_the_smallest_budget_that_is_enough(module, needed):
    assert module("explaining").smallest_budget(lambda budget: budget >= needed, 1000) == needed


@pytest.mark.filterwarnings("ignore")  # shap's import warns of its plotting libraries.
def test_both_sides_leave_out_whole_words_and_use_the_same_tree(module):
    """The tree is ((a, b), (c, d)). Three words that act together get a half and two quarters."""
    explaining, words = module("explaining"), ["a", "b's", "c!", "d"]

    def score(texts):
        present = [set(text.split()) for text in texts]
        assert all(one <= set(words) for one in present)
        return np.array([4.0 * (one >= {"a", "c!", "d"}) + ("b's" in one) for one in present])

    texts, expected = [words, words[:2]], [pytest.approx([2, 1, 1, 1]), pytest.approx([0, 1])]
    assert explaining.by_shap(score, explaining.UNLIMITED, texts) == expected
    assert explaining.by_us(score, texts) == expected


def test_the_made_up_dataset_has_every_column_that_an_analysis_reads(module, tmp_path):
    module("synthetic").write(tmp_path / "made-up.toml", 300, ["the", "and"])
    dataset, _ = load(resolve("made-up.toml", tmp_path), data_dir=None, cache=Cache(tmp_path))
    assert len(dataset.rows) == 300
    assert all(map(dataset.has, ["id", "text", "author", "time"]))
    assert dataset.votes is not None
    assert dataset.targets is not None
    assert dataset.rows["text"].str.contains(r"\bthe\b").mean() > 0.5
