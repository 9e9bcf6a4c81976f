"""Each page as HTML, in one of three forms: in the site, standing alone, or for print."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from corpuslens.release.figures import figures
from corpuslens.release.schema_org import dataset_jsonld
from corpuslens.report import fonts, outline
from corpuslens.report.attachments import IMAGES, Attachments, embedded
from corpuslens.report.templating import Templates
from corpuslens.results import AuditData
from corpuslens_analyses.errors import UserError

VENDOR = ("vendor/vega.min.js", "vendor/vega-lite.min.js", "vendor/vega-embed.min.js")
# These are joined, in this order, into the one script of the site.
SCRIPTS = (
    "scripts/basics.js",
    "scripts/tooltips.js",
    "scripts/fitting.js",
    "scripts/charts.js",
    "scripts/overview.js",
    "scripts/side-by-side.js",
    "report.js",
)
NOTICES = ("vendor/LICENSES.txt", "fonts/LICENSES.txt")
SIDE_BY_SIDE = "side-by-side.html"
_LARGEST_PAGE = 450_000  # Bytes. A larger page is split, and loads its parts when they are needed.


class Page(NamedTuple):
    path: str  # It is relative to the site's root.
    template: str
    parts: Sequence[outline.Part]
    context: Mapping[str, Any]
    pdf: str = ""  # The path of its PDF, if it has one.
    name: str = "comparison"  # The names of its downloads start with this.

    @property
    def is_datasheet(self) -> bool:
        return self.template == "datasheet.html"


def plan(audit: AuditData) -> list[Page]:
    datasheets = _datasheets(audit)
    cards = [
        Page(f"datasets/{dataset.slug}/card.html", "card.html", [], {"dataset": dataset})
        for dataset in audit.subjects
    ]
    pages = _comparisons(audit)
    if len(audit.datasets) > 1:
        pages.append(Page(SIDE_BY_SIDE, SIDE_BY_SIDE, [], {"datasheets": datasheets}))
    return [*pages, *datasheets, *cards]


def _comparisons(audit: AuditData) -> list[Page]:
    compared = outline.comparison_parts(audit)
    pages = [Page("index.html", "index.html", compared, {}, "comparison.pdf")]
    for key in outline.PERSPECTIVES:
        if parts := [part for part in compared if part.analysis.perspective == key]:
            pages.append(Page(f"{key}.html", "perspective.html", parts, {"perspective": key}))
    for code in audit.compared_languages:
        parts, folder = outline.comparison_parts(audit, code), f"languages/{code}"
        pdf = f"{folder}/comparison.pdf" if outline.is_divided(audit) else ""
        context, name = {"language": code}, f"comparison-{code}"
        pages.append(Page(f"{folder}/index.html", "language.html", parts, context, pdf, name))
    return pages


def _datasheets(audit: AuditData) -> list[Page]:
    pages = []
    for slug, dataset in audit.datasets.items():
        jsonld = dataset_jsonld(audit, slug) if audit.collection.base_url else None
        parts = outline.datasheet_parts(audit, dataset)
        context = {"dataset": dataset, "jsonld": jsonld}
        path = f"datasets/{slug}/"
        pdf = "" if dataset.is_reference else f"{path}report.pdf"
        pages.append(Page(f"{path}index.html", "datasheet.html", parts, context, pdf, slug))
    return pages


class Renderer:
    """Collects in `files` whatever the site's pages link to."""

    def __init__(
        self,
        audit: AuditData,
        pages: Sequence[Page],
        *,
        pdf: bool,
        templates: Templates | None = None,
    ) -> None:
        self.audit = audit
        self.templates = templates or Templates(audit.collection)
        self.files: dict[str, bytes] = {}
        self.shared = {
            "audit": audit,
            "collection": audit.collection,
            "figures": {slug: figures(audit, one) for slug, one in audit.datasets.items()},
            "perspectives": [p.context["perspective"] for p in pages if "perspective" in p.context],
            "logo": _logo(audit.collection.logo),
            "pdf": pdf,
            "synthetic": [d for d in audit.datasets.values() if d.about.synthetic],
        }

    def in_site(self, page: Page) -> str:
        attached = Attachments(page.path)
        html = self._linked(page, attached)
        if len(html.encode()) > _LARGEST_PAGE:
            attached = Attachments(page.path, is_split=True)
            html = self._linked(page, attached)
        self.files |= attached.files
        return html

    def alone(self, page: Page) -> str:
        linked = Attachments(page.path)
        faces = _web_faces({page.path: self._linked(page, linked).encode()} | linked.files)
        return self._render(
            page,
            "alone",
            style=self.style("screen", faces, lambda path: embedded(path.name, path.read_bytes())),
            scripts=[*map(self.templates.source, VENDOR), self._script()],
            notices="\n".join(self.templates.source(name) for name in NOTICES),
        )

    def for_print(self, page: Page) -> str:
        return self._render(page, "print")

    def style(self, medium: str, faces: list[fonts.Face], address: Callable[[Path], str]) -> str:
        profiles = self.audit.view.datasets.values()
        colours = {c for p in profiles for c in (p.colour, *p.class_colours.values())}
        return self.templates.render(
            f"styles/{medium}.css",
            collection=self.audit.collection,
            colours=sorted(colours),
            faces=[(face, address(face.path)) for face in faces],
        )

    def add_assets(self) -> None:
        """Add the files that all pages share: the fonts they need, the style and the scripts."""
        faces = _web_faces(self.files)
        style = self.style("screen", faces, lambda path: f"fonts/{path.name}")
        self.files["assets/report.css"] = style.encode()
        self.files["assets/report.js"] = self._script().encode()
        for face in faces:
            self.files[f"assets/fonts/{face.path.name}"] = face.path.read_bytes()
        for name in (*VENDOR, *NOTICES):
            self.files[f"assets/{name}"] = self.templates.source(name).encode()

    def _script(self) -> str:
        return "\n".join(map(self.templates.source, SCRIPTS))

    def _linked(self, page: Page, attached: Attachments) -> str:
        means = {"attach": attached.attach, "later": attached.later, "root": attached.root}
        return self._render(page, "site", **means)

    def _render(self, page: Page, form: str, **more: Any) -> str:
        whole = {"attach": embedded, "later": Attachments(page.path).later, "root": ""}
        context = {**whole, "page": page, "parts": page.parts, **page.context, **more}
        return self.templates.render(page.template, form=form, **self.shared, **context)


def _web_faces(files: Mapping[str, bytes]) -> list[fonts.Face]:
    """The faces that these pages need, with the parts and charts that they load."""
    texts = (content.decode() for name, content in files.items() if name.endswith((".html", ".js")))
    return fonts.needed(fonts.web_faces(), "".join(map(fonts.beyond_ascii, texts)))


def _logo(path: Path | None) -> tuple[str, bytes] | None:
    if path is None:
        return None
    if path.suffix.lower() not in IMAGES or not path.is_file():
        raise UserError(f"logo: {path} is not a PNG, JPEG or SVG file. Correct or remove the key.")
    return f"assets/logo{path.suffix.lower()}", path.read_bytes()
