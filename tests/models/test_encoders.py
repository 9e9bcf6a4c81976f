"""Encoders of other shapes, and the revisions of the default ones."""

import json
import re
import shutil
import string
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
import torch
import transformers
from huggingface_hub.utils import filter_repo_objects

from corpuslens_analyses.errors import UserError
from corpuslens_analyses.models import hub, training
from corpuslens_analyses.models.batches import pad
from corpuslens_analyses.models.encoder import hidden_states, load_encoder, with_transformers
from corpuslens_analyses.models.recipe import Recipe, recipe_of
from corpuslens_analyses.settings import REVISIONS, Settings
from support import make_bench


@pytest.fixture(scope="module")
def bertweet(tmp_path_factory):
    """A tiny model with BERTweet's files and 130 positions. Its tokenizer states no limit."""
    folder = tmp_path_factory.mktemp("bertweet")
    pieces = [letter + end for letter in string.ascii_lowercase for end in ("", "@@")] + ["ab"]
    (folder / "vocab.txt").write_text("".join(f"{piece} 1\n" for piece in pieces), "utf-8")
    (folder / "bpe.codes").write_text("a b</w> 1\n", "utf-8")
    config = transformers.RobertaConfig(
        vocab_size=64,
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=130,
        tokenizer_class="BertweetTokenizer",
    )
    transformers.RobertaModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def asked(bertweet, tmp_path, monkeypatch):
    """Makes every hub id hold that model's files, and lists the revisions that were asked for."""
    revisions = []

    def download(name, revision, allow_patterns, ignore_patterns, local_files_only):
        revisions.append(revision)
        snapshot = tmp_path / (revision or "newest")
        snapshot.mkdir(exist_ok=True)
        files = [path.name for path in bertweet.iterdir()]
        for file in filter_repo_objects(
            files, allow_patterns=allow_patterns, ignore_patterns=ignore_patterns
        ):
            shutil.copy(bertweet / file, snapshot)
        return snapshot

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return revisions


@pytest.mark.parametrize("whole", [False, True])
def test_bertweet_is_fetched_and_reads_texts_beyond_its_positions(asked, whole):
    source = hub.encoder(make_bench(encoders={"en": f"lab/tweets-{whole}"}), "en")
    tokens = load_encoder(source).tokens
    assert tokens.windows(["ab c"], 512)[0][0].tolist() == [0, 56, 8, 2]
    assert {len(window) for window in tokens.windows(["a " * 300], 512)[0]} == {128}
    texts, recipe = ["a " * 300, "b c"] * 4, Recipe(whole=whole, tokens=512, epochs=1)
    trained = training.fine_tune(source, recipe, texts, np.arange(8) % 2 == 0, 0, "cpu", ("", "en"))
    assert np.isfinite(training.scored(source, trained, texts, "cpu")).all()


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "electra", "mpnet"])
def test_a_window_is_as_long_as_the_model_allows(bertweet, tmp_path, kind):
    folder = shutil.copytree(bertweet, tmp_path / kind)
    shape = json.loads((folder / "config.json").read_text("utf-8"))
    keys = ("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads")
    config = transformers.AutoConfig.for_model(
        kind, max_position_embeddings=20, **{key: shape[key] for key in (*keys, "tokenizer_class")}
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    source = hub.encoder(make_bench(encoders={"en": str(folder)}), "en")
    _, model = with_transformers(source)
    window = load_encoder(source).tokens.windows(["a " * 50], 96)[0][0]
    assert model(input_ids=window[None])[0].shape[1] == len(window)
    with pytest.raises((IndexError, RuntimeError)):
        model(input_ids=torch.cat([window, window[-1:]])[None])


@pytest.mark.parametrize("language", ["en", "ar", "roberta"])
def test_our_tokens_and_layers_equal_those_of_transformers(bertweet, float32, language):
    source = hub.encoder(make_bench(encoders={"roberta": str(bertweet)}), language)
    tokenizer, model = with_transformers(source)
    texts = ["", "Hi, ÉCOLE  Straße!", " مرحبا 🙂\nthere ", "你好 ሰላም <unk> [SEP] İstanbul"]
    tokens = load_encoder(source).tokens
    ids = [windows[0] for windows in tokens.windows(texts, 96)]
    assert [one.tolist() for one in ids] == tokenizer(texts).input_ids
    assert tokens.unknown == tokenizer.unk_token_id
    ours = torch.stack(hidden_states(source, float32, *pad(ids, 40, float32.device)), dim=1)
    for one, states in zip(ids, ours, strict=True):
        theirs = torch.cat(model(input_ids=one[None], output_hidden_states=True).hidden_states)
        torch.testing.assert_close(states[:, : len(one)], theirs, atol=1e-4, rtol=0)


def test_the_files_of_every_tokenizer_are_fetched():
    names, flags = set(), re.MULTILINE | re.DOTALL
    for path in Path(transformers.__file__).parent.glob("models/*/tokenization_*.py"):
        for table in re.findall(r"^VOCAB_FILES_NAMES = \{(.*?)\}", path.read_text("utf-8"), flags):
            names.update(re.findall(r': "([\w.-]+)"', table))
    assert "bpe.codes" in names
    assert set(filter_repo_objects(names, allow_patterns=list(hub._TOKENIZER))) == names


def test_a_folder_without_a_tokenizers_file_is_a_clear_error(bertweet, tmp_path):
    folder = shutil.copytree(bertweet, tmp_path / "partial")
    (folder / "bpe.codes").unlink()
    with pytest.raises(UserError, match="'partial' is not an encoder"):
        load_encoder(hub.encoder(make_bench(encoders={"en": str(folder)}), "en"))


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("language", ["en", "de"])
def test_the_default_encoders_are_pinned_to_commits(asked, preset, language):
    source = hub.encoder(make_bench(preset=preset), language)
    assert asked == [REVISIONS[source.name]]
    assert re.fullmatch("[0-9a-f]{40}", source.revision)


def test_a_named_revision_wins_and_keeps_the_encoders_recipe(asked):
    chosen = {"en": f"{Settings().encoder('en')}@main"}
    hub.encoder(make_bench(encoders=chosen), "en")
    assert asked == ["main"]
    assert recipe_of(Settings(encoders=chosen), "en") == recipe_of(Settings(), "en") != Recipe()
