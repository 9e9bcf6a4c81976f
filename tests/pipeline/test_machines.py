"""With the default encoders, the jobs run in worker processes."""

import json
import os
import subprocess
import sys

import pytest

from corpuslens.pipeline.machines import ThisMachine
from corpuslens_analyses.errors import UserError
from corpuslens_analyses.settings import Settings
from sentences import collect

BUILD = """
import sys, corpuslens
corpuslens.build(out=sys.argv[1], cache_dir=sys.argv[1] + "-cache", only=["transfer"], pdf=False)
print(sorted({"torch", "transformers"} & set(sys.modules)))
"""


def test_workers_give_the_numbers_of_one_process(project):
    collect(project, ["first", "second"])
    imported, results = [], []
    for cores in "12":
        command, settings = [sys.executable, "-c", BUILD, cores], {"OMP_NUM_THREADS": cores}
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, check=True)
        imported.append(done.stdout.decode().strip())
        results.append(json.loads((project / cores / "datasets/first/results.json").read_bytes()))
    assert imported == ["['torch']", "[]"]
    assert results[0]["analyses"] == results[1]["analyses"]
    assert results[0]["analyses"]["transfer"]["status"] == "done"


def test_a_worker_that_dies_gives_a_clear_error(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setattr("corpuslens.pipeline.machines.is_built_in", lambda job: True)
    with ThisMachine(Settings(), "cpu") as machine:
        machine.warm_up()
        with pytest.raises(UserError, match="has crashed"):
            list(machine.execute(os._exit, {"key": (1,)}))
