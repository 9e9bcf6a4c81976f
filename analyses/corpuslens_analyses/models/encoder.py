"""Loads a pretrained encoder, and runs it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from corpuslens_analyses.errors import UserError
from corpuslens_analyses.models import tokens
from corpuslens_analyses.models.bert import Bert, is_bert_shaped
from corpuslens_analyses.models.device import Hardware
from corpuslens_analyses.models.hub import Pretrained
from corpuslens_analyses.settings import REVISIONS, Settings

# Importing transformers takes four seconds. The files of the default encoders are known to need
# none of its conversions, so they are read without it.
_PLAIN_REVISIONS = {REVISIONS[Settings().encoder(language)] for language in ("en", "und")}


class Encoder(NamedTuple):
    tokens: tokens.Tokens
    width: int
    bert: Bert | None  # None for other architectures, which only transformers can run.


@lru_cache(maxsize=2)
def load_encoder(source: Pretrained) -> Encoder:
    if source.revision not in _PLAIN_REVISIONS:
        tokenizer, model = with_transformers(source)
        config = model.config.to_dict()
        bert = Bert(config, model.state_dict()) if is_bert_shaped(config) else None
        return Encoder(tokens.from_transformers(tokenizer, model), model.config.hidden_size, bert)
    path = source.path()
    config, of_tokenizer = (
        json.loads(path.with_name(name).read_bytes())
        for name in ("config.json", "tokenizer_config.json")
    )
    reader = tokens.from_file(
        path.with_name("tokenizer.json"),
        of_tokenizer["unk_token"],
        config["max_position_embeddings"],
    )
    return Encoder(reader, config["hidden_size"], Bert(config, load_file(path)))


@lru_cache(maxsize=2)
def with_transformers(source: Pretrained) -> tuple[Any, Any]:
    """The tokenizer, and the model in float32 on the processor. It is shared, so never changed."""
    from transformers import AutoModel, AutoTokenizer

    path = source.path()
    folder = path if path.is_dir() else path.parent
    # Weights that a checkpoint lacks are drawn at random: the same ones every time.
    with quiet(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model = AutoModel.from_pretrained(
                folder, dtype=torch.float32, attn_implementation="eager", trust_remote_code=False
            )
        # A tokenizer that lacks one of its files or libraries raises any of these.
        except (OSError, ValueError, TypeError, AttributeError, ImportError) as error:
            raise UserError(
                f"'{source.name}' is not an encoder that transformers can load: "
                f"{str(error).strip().splitlines()[0]}"
            ) from None
    return tokenizer, model.eval().requires_grad_(False)


def hidden_states(
    source: Pretrained, on: Hardware, ids: Tensor, mask: Tensor, layers: int | None = None
) -> list[Tensor]:
    """The embeddings, and then the output of each layer or of the first `layers`."""
    network, bert = _on_device(source, on), load_encoder(source).bert
    if bert is None:
        output = network(input_ids=ids, attention_mask=mask.long(), output_hidden_states=True)
        return [*output.hidden_states[:-1], output[0]]
    states = [bert.embedded(ids).to(on.device, on.dtype)]
    for layer in islice(network.children(), layers):
        states.append(layer(states[-1], mask))
    return states


@lru_cache(maxsize=2)
def _on_device(source: Pretrained, on: Hardware) -> nn.Module:
    if bert := load_encoder(source).bert:
        network: nn.Module = nn.ModuleList(map(bert.layer, range(bert.depth)))
    else:
        network = deepcopy(with_transformers(source)[1])
    return network.to(on.device, on.dtype).requires_grad_(False)


@contextmanager
def quiet() -> Iterator[None]:
    from transformers.utils import logging

    api: Any = logging
    level, bars = api.get_verbosity(), api.is_progress_bar_enabled()
    api.set_verbosity_error()
    api.disable_progress_bar()
    try:
        yield
    finally:
        api.set_verbosity(level)
        if bars:
            api.enable_progress_bar()
