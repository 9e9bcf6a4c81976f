"""Everything besides the data that can change a number."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Preset = Literal["default", "paper"]
Count = Annotated[int, Field(gt=0)]

_ENCODERS = {
    "default": {"en": "sentence-transformers/all-MiniLM-L6-v2"},
    "paper": {"en": "google-bert/bert-base-uncased", "ar": "asafaya/bert-base-arabic"},
}
_OTHER_ENCODER = {
    "default": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "paper": "google-bert/bert-base-multilingual-cased",
}
# The commit that is used unless a collection names another, so that an update on the hub changes
# no result.
REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    _OTHER_ENCODER["default"]: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}


class Strict(BaseModel):
    """A model for what users write: an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Settings(Strict):
    """The `[settings]` table of a collection."""

    preset: Preset = "default"
    """`paper` selects the models and settings of Wich et al."""
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    """Seeds every sample, split and model."""
    seeds: Annotated[int, Field(gt=0, le=100)] = 1
    """Classifiers trained a dataset. More than one gives a mean and a spread."""
    encoders: dict[str, str] = {}
    """By language: a hub id (`name` or `name@revision`) or a folder."""
    vectors: dict[str, str] = {}
    """By language: a fastText `.bin` or `.vec` file, or a hub id. Default: the encoder's."""
    sample: Annotated[int, Field(ge=200)] | None = None
    """Texts a dataset for training and testing. Default: 4,000; paper: the smallest dataset."""
    epochs: Count | None = None
    """Passes over the training texts."""
    learning_rate: Annotated[float, Field(gt=0)] | None = None
    """Peak learning rate of the fine-tuning."""
    topics: Annotated[int, Field(ge=2, le=100)] = 20
    """Topics in the topic model."""
    topic_model: Literal["sentences", "cluwords"] | None = None
    """Default: `cluwords` under the paper's preset or with `vectors`, and otherwise `sentences`."""
    topic_sample: Count = 2000
    """Texts a dataset in the topic model."""
    probes: dict[str, list[str]] = {}
    """By language: sentences to explain, besides the shipped ones."""
    identity_terms: dict[str, dict[str, list[str]]] = {}
    """By language, then group: terms that replace the shipped list."""

    @model_validator(mode="before")
    @classmethod
    def _fold_languages(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return {
            key: {str(code).lower(): item for code, item in value.items()}
            if isinstance(value, dict)
            else value
            for key, value in values.items()
        }

    def replace(self, **changes: object) -> Self:
        """A checked copy. A change to None is no change."""
        given = {key: value for key, value in changes.items() if value is not None}
        return self.model_validate(self.model_dump() | given)

    def encoder(self, language: str) -> str:
        chosen = _ENCODERS[self.preset] | self.encoders
        return chosen.get(language, _OTHER_ENCODER[self.preset])

    def vector_source(self, language: str) -> str | None:
        """None means that word vectors come from the encoder."""
        paper = f"facebook/fasttext-{language}-vectors" if self.preset == "paper" else None
        return self.vectors.get(language, paper)
