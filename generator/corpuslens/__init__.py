"""Audit and compare labelled abusive-language datasets.

`audit` audits a DataFrame or files, and `build` audits a collection. Both write a report and return
an `Audit`. For example:

    result = corpuslens.audit("posts.csv", text="tweet", label="class", abusive=["hate"])
    result.findings_frame()

`fix` writes a repaired version of a dataset, and `diff` reports what changed between two versions.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from corpuslens.garbage import seldom_collected

if TYPE_CHECKING:
    from corpuslens.auditing import audit
    from corpuslens.building import build
    from corpuslens.comparing import diff
    from corpuslens.fixing.run import fix
    from corpuslens.outcome import Audit
    from corpuslens_analyses.errors import UserError

__all__ = ["Audit", "UserError", "audit", "build", "diff", "fix"]

# Imported on first use, so that `corpuslens --help` does not wait for pandas.
_HOMES = {
    "Audit": "corpuslens.outcome",
    "UserError": "corpuslens_analyses.errors",
    "audit": "corpuslens.auditing",
    "build": "corpuslens.building",
    "diff": "corpuslens.comparing",
    "fix": "corpuslens.fixing.run",
}


@seldom_collected()
def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'corpuslens' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
