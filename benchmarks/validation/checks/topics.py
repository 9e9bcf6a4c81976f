"""The coherence of the topics. Neither metric of `topics` raises a warning by default."""

from itertools import combinations

import numpy as np

from corpuslens_analyses.methods.topics import modelling
from corpuslens_analyses.text import cleaning, similar, words
from timing import table

# The settings were chosen on edos, mlma-en, trac1-en, stormfront, mulki and t-hsab.
_COLLECTIONS = {
    "English": ("waseem", "davidson", "zampieri", "vidgen"),
    "Arabic": ("mubarak", "chowdhury"),
}
_OTHER_TEXTS = 2000  # Of each dataset.


def _other_texts(bench, dataset):
    """As sets of words: texts that the model has not seen, and that are no copies of those."""
    groups, rows = similar.duplicate_groups(bench, dataset), similar.distinct_rows(bench, dataset)
    unseen = rows[~np.isin(groups[rows], groups[modelling.sample(bench, dataset, "real")])]
    texts = cleaning.normalised(bench, dataset).iloc[unseen[:_OTHER_TEXTS]]
    return [set(text.split()) for text in texts]


def _mean_npmi(topic, texts):
    """Written out here, so that it shares no code with the model."""
    holders = {word: {i for i, text in enumerate(texts) if word in text} for word in topic}
    values = []
    for one, other in combinations(holders.values(), 2):
        both, by_chance = len(one & other) / len(texts), len(one) * len(other) / len(texts) ** 2
        values.append(np.log(both / by_chance) / -np.log(both) if both else 0)
    return np.mean(values) if values else 0


def coherence(lab):
    rows = []
    for name, slugs in _COLLECTIONS.items():
        datasets = [lab.dataset(slug) for slug in slugs]
        bench, language = lab.bench(datasets), datasets[0].language
        texts = [text for dataset in datasets for text in _other_texts(bench, dataset)]
        for method in ("sentences", "cluwords"):
            bench = bench if method == "sentences" else lab.bench(datasets, topic_model=method)
            shown = modelling.models(bench, language, ("real",))["real"].topic_words
            lists = [[words.fold(word, language) for word in topic] for topic in shown]
            listed = [word for topic in lists for word in topic]
            npmi = np.mean([_mean_npmi(topic, texts) for topic in lists])
            figures = f"{npmi:.3f}", f"{len(set(listed)) / len(listed):.0%}", f"{len(texts):,}"
            rows.append([name, ", ".join(slugs), f"`{method}`", *figures])
    columns = ["Language", "Datasets", "Model", "Mean NPMI", "Distinct words", "Other texts"]
    return table(columns, rows)


FIGURES = {"topic-coherence": coherence}
