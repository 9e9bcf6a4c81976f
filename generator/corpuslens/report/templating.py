"""The Jinja environment, in which a collection's own templates replace the shipped ones."""

import base64
import hashlib
from contextlib import suppress
from typing import Any

import jinja2
from markupsafe import Markup

from corpuslens.declarations.collection import Collection
from corpuslens.release import card, citation, figures
from corpuslens.release.badge import badge_markdown
from corpuslens.release.facts import analyses_run
from corpuslens.release.latex import headline_table
from corpuslens.release.verdict import verdict
from corpuslens.report import outline, overview, print_layout, specs, summary, tables, text
from corpuslens.report.attachments import as_script
from corpuslens.report.checklist import checklist
from corpuslens.report.markdown import markdown
from corpuslens.resources import shipped
from corpuslens_analyses.errors import UserError


class Templates:
    def __init__(self, collection: Collection) -> None:
        self.own = collection.templates
        if self.own and not self.own.is_dir():
            raise UserError(f"templates: {self.own} is not a folder. Correct or remove the key.")
        ours = jinja2.FileSystemLoader(shipped("templates"))
        theirs = jinja2.FileSystemLoader([self.own] if self.own else [], encoding="utf-8-sig")
        self.environment = jinja2.Environment(
            loader=jinja2.ChoiceLoader([theirs, ours, jinja2.PrefixLoader({"shipped": ours})]),
            autoescape=jinja2.select_autoescape(),
            undefined=jinja2.StrictUndefined,
            extensions=["jinja2.ext.do"],
            finalize=_finalize,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.environment.policies["json.dumps_kwargs"] = {
            "ensure_ascii": False,
            "separators": (",", ":"),
        }
        self.environment.filters.update(
            as_script=as_script,
            breakable=text.breakable,
            cell=tables.cell,
            chart_table=tables.chart_table,
            csv=tables.as_csv,
            direction=text.direction,
            formatted=figures.formatted,
            language_name=text.language_name,
            legible=legible,
            markdown=markdown,
            packed=specs.packed,
            prose=text.prose,
            runs=text.runs,
            source_hash=source_hash,
        )
        self.environment.globals.update(
            PERSPECTIVES=outline.PERSPECTIVES,
            THEME=specs.THEME,
            analyses_run=analyses_run,
            badge_markdown=badge_markdown,
            card=card,
            checklist=checklist,
            citation=citation,
            first_chart=outline.first_chart,
            headline_table=headline_table,
            is_divided=outline.is_divided,
            overview=overview,
            print_layout=print_layout,
            references=outline.references,
            summary=summary,
            threshold_text=figures.threshold_text,
            verdict=verdict,
        )

    def compile(self) -> None:
        """Compile now what every site needs. It is left to `render` to report a fault."""
        parts = (f"parts/{path.name}" for path in (shipped("templates") / "parts").glob("*.html"))
        for name in ("base.html", "index.html", "datasheet.html", "card.html", *parts):
            with suppress(jinja2.TemplateError):
                self.environment.get_template(name)

    def render(self, name: str, /, **context: Any) -> str:
        try:
            return self.environment.get_template(name).render(context)
        except jinja2.TemplateError as error:
            if not self.own:
                raise
            place = self.own / name
            if isinstance(error, jinja2.TemplateSyntaxError):
                place = self.own / f"{error.name}, line {error.lineno}"
            raise UserError(
                f"{place}: {type(error).__name__}: {error.message}. "
                "Correct your template, or remove it to use the shipped one."
            ) from None

    def source(self, name: str) -> str:
        """Read a script, which is not a template but can be replaced like one."""
        assert self.environment.loader
        return self.environment.loader.get_source(self.environment, name)[0]


def _finalize(value: object) -> object:
    """Every text that a template prints is cleaned, so that no template can forget to."""
    return text.isolated(value) if type(value) is str else value


def source_hash(source: str) -> Markup:
    """Return the hash by which a Content-Security-Policy allows an inline script or style."""
    hashed = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
    return Markup(f"'sha256-{hashed}'")


def legible(colour: str, background: str) -> str:
    """The colour, moved away from the background's lightness until text in it meets WCAG AA."""
    channels, behind = list(bytes.fromhex(colour[1:])), _luminance(bytes.fromhex(background[1:]))
    step = -4 if behind > 0.5 else 4
    while True:
        darker, lighter = sorted((_luminance(bytes(channels)), behind))
        if (lighter + 0.05) / (darker + 0.05) >= 5.5:
            return f"#{bytes(channels).hex()}"
        channels = [min(255, max(0, channel + step)) for channel in channels]


def _luminance(rgb: bytes) -> float:
    linear = (c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in rgb)
    return float(sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True)))
