"""The GitHub Actions workflow that publishes a collection's site and attaches PDFs to releases."""

import json
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

WORKFLOW_PATH = Path(".github", "workflows", "corpuslens.yml")


def pages_workflow(collection: str = "corpuslens.toml", *, source: str | None = None) -> str:
    """`collection` is a path from the repository's root, with forward slashes.

    `source` is where to install corpuslens from; by default, wherever this copy came from.
    """
    if source is None:
        source = install_source(distribution("corpuslens").read_text("direct_url.json"))
    template = Path(__file__).with_suffix(".yml").read_text(encoding="utf-8")
    # A JSON string is also a YAML one.
    quoted = (json.dumps(value, ensure_ascii=False) for value in (collection, source))
    return template.replace("__COLLECTION__", next(quoted)).replace("__SOURCE__", next(quoted))


def install_source(direct_url: str | None) -> str:
    """pip's record of an install (PEP 610) as a requirement; empty if a runner couldn't use it.

    Never the bare name: corpuslens is on no package index, where anyone could take that name.
    """
    record = json.loads(direct_url or "{}")
    address = urlsplit(record.get("url", ""))
    # A user name or a query may be a secret, and the workflow gets committed.
    if address.scheme != "https" or "@" in address.netloc or address.query:
        return ""
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{address.geturl()}@{vcs['commit_id']}"
    return str(address.geturl())
