"""The pages and the PDFs, as the files of a site."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import regex

from corpuslens.cache import Cache, digest
from corpuslens.declarations.collection import Collection
from corpuslens.jobs import Jobs
from corpuslens.progress import Progress
from corpuslens.report import fonts, outline, warming
from corpuslens.report.drawing import draw
from corpuslens.report.pages import SIDE_BY_SIDE, Page, Renderer, plan
from corpuslens.report.pdf import typeset, unprintable
from corpuslens.report.specs import serialised
from corpuslens.report.templating import Templates
from corpuslens.results import AuditData
from corpuslens.workers import Workers
from corpuslens_analyses.analysis import Analysis
from corpuslens_analyses.section import Chart, Section

_STAND_IN = "◊"
# The work that makes one more worker worth its start.
_CHARTS_PER_WORKER, _PDFS_PER_WORKER, _DATASETS_PER_WORKER = 12, 2, 2


def fixed_names(collection: Collection, slugs: Iterable[str], pdf: bool) -> list[str]:
    """The pages that are known before anything is measured. `slugs` are those of the subjects."""
    in_folders = ["index.html", "card.html", *(["report.pdf"] if pdf else [])]
    return [
        "index.html",
        SIDE_BY_SIDE,
        *(f"{perspective}.html" for perspective in outline.PERSPECTIVES),
        *(["comparison.pdf"] if pdf else []),
        *(["sitemap.xml"] if collection.base_url else []),
        *(f"datasets/{slug}/{name}" for slug in slugs for name in in_folders),
    ]


class Site:
    """Charts and PDFs are made in other processes, and only if the cache lacks them."""

    def __init__(self, workers: Workers, cache: Cache, progress: Progress) -> None:
        self._workers, self._cache, self._progress = workers, cache, progress
        self._pages: list[Page] = []
        self._known_templates: Templates | None = None

    def warm_up(self, datasets: int, *, pdf: bool) -> None:
        self._workers.reserve(datasets if pdf else ceil(datasets / _DATASETS_PER_WORKER))
        warming.warm_up(self._workers, pdf=pdf)

    def begin(
        self, collection: Collection, analysis: Analysis[Any], sections: Iterable[Section]
    ) -> None:
        """Do what `files` will need for these sections, while other analyses still run."""
        charts = outline.charts(outline.loose_part(analysis, one) for one in sections)
        self._workers.begin(draw, self._jobs(_CHARTS_PER_WORKER).unknown(draw, _calls(charts)))
        self._templates(collection).compile()

    def files(self, audit: AuditData, *, pdf: bool, single_file: bool) -> dict[str, bytes]:
        """By path in the site."""
        self._pages = plan(audit)
        renderer = self._renderer(audit, pdf=pdf)
        self._draw_charts()
        # The workers set the PDFs while this process writes the pages.
        prints = self._begin_pdfs(renderer) if pdf else {}
        for page in self._pages:
            alone = single_file and page.is_datasheet
            html = renderer.alone(page) if alone else renderer.in_site(page)
            renderer.files[page.path] = html.encode()
        renderer.add_assets()
        renderer.files |= self._pdfs(prints)
        if audit.collection.base_url:
            renderer.files["sitemap.xml"] = _sitemap(audit.collection.base_url, self._pages)
        return renderer.files

    def lone_page(self, audit: AuditData, page: Page, *, pdf: bool) -> dict[str, bytes]:
        """A page that belongs to no site, as one file, and its PDF."""
        self._pages = [page]
        renderer = self._renderer(audit, pdf=pdf)
        self._draw_charts()
        prints = self._begin_pdfs(renderer) if pdf else {}
        return {page.path: renderer.alone(page).encode()} | self._pdfs(prints)

    def main_parts(self, audit: AuditData) -> Sequence[outline.Part]:
        """With their pictures: the datasheet of a lone subject, or else the comparison."""
        lone = audit.dataset if len(audit.subjects) == 1 else None
        return next(page.parts for page in self._pages if page.context.get("dataset") is lone)

    def _templates(self, collection: Collection) -> Templates:
        self._known_templates = self._known_templates or Templates(collection)
        return self._known_templates

    def _renderer(self, audit: AuditData, *, pdf: bool) -> Renderer:
        return Renderer(audit, self._pages, pdf=pdf, templates=self._templates(audit.collection))

    def _jobs(self, per_worker: int) -> Jobs:
        execute = partial(self._workers.execute, per_worker=per_worker)
        return Jobs(self._cache, self._progress, execute, salt=_font_names())

    def _draw_charts(self) -> None:
        charts = [chart for page in self._pages for chart in outline.charts(page.parts)]
        pictures = self._jobs(_CHARTS_PER_WORKER)(draw, _calls(charts), "charts")
        for (item, _), picture in zip(charts, pictures, strict=True):
            item.picture = picture

    def _begin_pdfs(self, renderer: Renderer) -> dict[str, tuple[str, str]]:
        """Gives the page and the style of each PDF, by its path."""
        pages = [page for page in self._pages if page.pdf]
        texts = [renderer.for_print(page) for page in pages]
        characters = fonts.beyond_ascii("".join(texts))
        style = renderer.style("print", fonts.needed(fonts.print_faces(), characters), Path.as_uri)
        stand_ins = dict.fromkeys(map(ord, self._missing(characters, style)), _STAND_IN)
        calls = [(_with_stand_ins(text, stand_ins, renderer), style) for text in texts]
        # The longest first, so that the workers finish together.
        by_length = sorted(calls, key=lambda call: -len(call[0]))
        self._workers.begin(typeset, self._jobs(_PDFS_PER_WORKER).unknown(typeset, by_length))
        return {page.pdf: call for page, call in zip(pages, calls, strict=True)}

    def _pdfs(self, prints: Mapping[str, tuple[str, str]]) -> dict[str, bytes]:
        if not prints:
            return {}
        made = self._jobs(_PDFS_PER_WORKER)(typeset, list(prints.values()), "pdfs")
        return dict(zip(prints, made, strict=True))

    def _missing(self, characters: str, style: str) -> str:
        """The characters that no font has. If they are letters, say so, and look again later."""
        from corpuslens.report.lettering import beyond_main_font

        if not (characters := beyond_main_font(characters)):
            return ""
        key = digest(characters, style)
        try:
            return str(self._cache.load("glyphs", key))
        except KeyError:
            ((_, missing),) = self._workers.execute(
                unprintable, {key: (characters, style)}, per_worker=1
            )
        if letters := regex.findall(r"\p{Lo}", missing):
            self._progress.console.print(
                f"No font has {len(letters):,} of the letters in the PDFs, which show {_STAND_IN} "
                "in their place. In a clone, `pip install '.[fonts]'` adds fonts for many scripts, "
                "and the `cjk` extra adds only Chinese, Japanese and Korean. For a script that "
                "they lack, install a system font."
            )
        else:
            self._cache.store("glyphs", key, missing)
        return missing


def _calls(charts: Iterable[tuple[outline.Item, Chart]]) -> list[tuple[str, bool]]:
    return [(serialised(item.spec), chart.dense) for item, chart in charts]


def _font_names() -> str:
    return " ".join(face.path.name for face in fonts.print_faces())


def _with_stand_ins(page: str, stand_ins: dict[int, str], renderer: Renderer) -> str:
    if not any(chr(code) in page for code in stand_ins):
        return page
    note = renderer.templates.render("parts/missing-glyphs.html", stand_in=_STAND_IN)
    return page.translate(stand_ins).replace("</main>", f"{note}</main>")


def _sitemap(base_url: str, pages: Sequence[Page]) -> bytes:
    addresses = (f"{base_url.rstrip('/')}/{p.path.removesuffix('index.html')}" for p in pages)
    entries = "".join(f"<url><loc>{escape(address)}</loc></url>\n" for address in addresses)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>\n'
    ).encode()
