"""How `privacy` is shown. It shows counts only."""

from collections.abc import Iterator, Mapping

from corpuslens_analyses import ranking, tallies
from corpuslens_analyses.methods.privacy.measure import Affected, Authors, Privacy
from corpuslens_analyses.methods.privacy.pseudonyms import REVEALING
from corpuslens_analyses.section import Block, Column, Finding, Judgement, Section, Table, Text
from corpuslens_analyses.tallies import percent
from corpuslens_analyses.view import Metric, Ranked, View

_CAUSE = "personal-data"
MENTION_SHARE = Metric(
    "mention_share",
    "Texts that mention an account",
    ".1%",
    "The share of the texts that hold the handle of an account.",
    worse="high",
    warning=0.02,
    cause=_CAUSE,
    ranked=Ranked("texts that mention an account", is_plural=True),
)
CONTACT_SHARE = Metric(
    "contact_share",
    "Texts with contact details",
    ".2%",
    "The share of the texts that hold an e-mail address, a phone number or an IP address.",
    worse="high",
    warning=0.005,
    headline=False,
    cause=_CAUSE,
    ranked=Ranked("texts with contact details", is_plural=True),
)
NAMED_AUTHOR_SHARE = Metric(
    "named_author_share",
    "Authors without a pseudonym",
    ".1%",
    "The share of the authors whose value looks like the name of a real account.",
    worse="high",
    warning=0.1,
    headline=False,
    cause=_CAUSE,
    ranked=Ranked("authors without a pseudonym", is_plural=True),
)

_KINDS = {
    "mention": "Mentions",
    "link": "Links",
    "email": "E-mail addresses",
    "phone": "Phone numbers",
    "ip": "IP addresses",
}
_FORMS = {
    "address": "An e-mail address, a link, a phone number or an IP address",
    "mentioned": "A handle that a text mentions",
    "hashed-handle": "The plain hash of a handle that a text mentions",
    "name": "A freely chosen name",
    "number": "A long number or id, which may be that of an account",
    "code": "A code",
}
_TITLE = "Texts with personal data"
_WHY_AND_ADVICE = {
    MENTION_SHARE.id: (
        "A handle shows who was addressed or abused, and a model can learn it as a sign of abuse.",
        "Mask the handles before you publish the texts or train on them.",
    ),
    CONTACT_SHARE.id: (
        "Anyone who has the data can use them to reach a person.",
        "Mask them before you publish or share the texts.",
    ),
    NAMED_AUTHOR_SHARE.id: (
        "With the labels, they say of real people that they wrote abuse.",
        "Replace the authors with random codes before you publish or share the data.",
    ),
}


def present(results: Mapping[str, Privacy], view: View) -> Section:
    if view.focus is None:
        return _comparison(results, view)
    return _datasheet(results[view.focus], view)


def _measured(result: Privacy) -> dict[Metric, tuple[Affected, int]]:
    """For each assessed metric: what it counts, and among how many."""
    found = {}
    if result.mentions and result.contact_details:
        found[MENTION_SHARE] = result.mentions, result.texts
        found[CONTACT_SHARE] = result.contact_details, result.texts
    if result.authors:
        found[NAMED_AUTHOR_SHARE] = result.authors.revealing, result.authors.authors
    return found


def _statement(metric: Metric, count: int, total: int) -> str:
    what = {
        MENTION_SHARE.id: "There is an @-mention or another handle in {} texts ({}).",
        CONTACT_SHARE.id: "There is an e-mail address, a phone number or an IP address in {} "
        "texts ({}).",
        NAMED_AUTHOR_SHARE.id: "For {} authors ({}), the value looks like the name of a real "
        "account and not like a pseudonym.",
    }[metric.id]
    return what.format(f"{count:,d} of the {total:,d}", percent(count / total))


def _datasheet(result: Privacy, view: View) -> Section:
    measured = _measured(result)
    judgements = {metric: view.judge(metric, one.share) for metric, (one, _) in measured.items()}
    statements = {
        metric: _statement(metric, one.count, total) for metric, (one, total) in measured.items()
    }
    sentences = [statements[metric] for metric, (one, _) in measured.items() if one.count]
    if result.texts and not any(result.texts_with.values()):
        sentences.insert(0, "No handle, link or contact detail was found in the texts.")
    if result.authors and not result.authors.revealing.count:
        sentences.append("No author's value looks like the name of an account.")
    blocks: list[Block] = [Text(" ".join(sentences))] if sentences else []
    if result.texts:
        counts = {title: result.texts_with[kind] for kind, title in _KINDS.items()}
        blocks += tallies.of_one(counts, result.texts, title=_TITLE, view=view)
    if result.authors:
        blocks += _author_blocks(result.authors)
    return Section(
        blocks,
        list(_findings(judgements, statements, measured)),
        {metric.id: one.count / total for metric, (one, total) in measured.items()},
        list(judgements.values()),
    )


def _findings(
    judgements: Mapping[Metric, Judgement],
    statements: Mapping[Metric, str],
    measured: Mapping[Metric, tuple[Affected, int]],
) -> Iterator[Finding]:
    for metric, judgement in judgements.items():
        # One person's address matters however large the dataset is, so it is always stated.
        has_contact_details = metric is CONTACT_SHARE and measured[metric][0].count
        if judgement.severity or has_contact_details:
            yield judgement.finding(statements[metric], *_WHY_AND_ADVICE[metric.id])


def _author_blocks(authors: Authors) -> Iterator[Block]:
    if numbers := authors.forms["number"]:
        yield Text(
            f"The value of {numbers:,d} of the authors is a long number or id. If it is the "
            "platform's own, it leads to the account as a name does."
        )
    yield Table(
        "The form of the authors' values",
        [Column("Form"), Column("Authors", ",d"), Column("Leads to an account")],
        [
            [title, authors.forms[form], "yes" if form in REVEALING else "not as far as is known"]
            for form, title in _FORMS.items()
        ],
        detail=True,
    )


def _comparison(results: Mapping[str, Privacy], view: View) -> Section:
    shares = {
        slug: {title: one.texts_with[kind] / one.texts for kind, title in _KINDS.items()}
        for slug, one in results.items()
        if one.texts
    }
    blocks = tallies.of_all(shares, title=_TITLE, view=view) if shares else []
    authors = [
        (view.name(slug), one.authors.authors, one.authors.revealing.count)
        for slug, one in results.items()
        if one.authors
    ]
    if authors:
        columns = [Column("Dataset"), Column("Authors", ",d"), Column("Without a pseudonym", ",d")]
        blocks.append(Table("Authors and pseudonyms", columns, authors))
    return Section(blocks, conclusions=list(_conclusions(results, view)))


def _conclusions(results: Mapping[str, Privacy], view: View) -> Iterator[str]:
    sentences = {
        MENTION_SHARE: "Many texts mention accounts by their handles in {}.",
        CONTACT_SHARE: "Contact details are common in {}.",
        NAMED_AUTHOR_SHARE: "Authors seem to appear under their real account names in {}.",
    }
    for metric, sentence in sentences.items():
        estimates = {
            slug: _measured(one)[metric][0].share
            for slug, one in results.items()
            if metric in _measured(one)
        }
        if raised := ranking.past_threshold(view, metric, estimates):
            yield sentence.format(raised)
