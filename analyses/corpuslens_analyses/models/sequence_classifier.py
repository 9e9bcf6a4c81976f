"""Runs a sequence classifier that was trained elsewhere. No code of the model's own is run."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from corpuslens_analyses.errors import UserError
from corpuslens_analyses.models import tokens
from corpuslens_analyses.models.batches import infer
from corpuslens_analyses.models.device import hardware
from corpuslens_analyses.models.encoder import quiet
from corpuslens_analyses.models.heads import Head
from corpuslens_analyses.models.hub import Pretrained

_LONGEST_WINDOW = 2048  # Tokens. It bounds the memory if a model states no limit, or a huge one.


def classified(
    source: Pretrained, head: Head, texts: Sequence[str], device: str
) -> NDArray[np.float64]:
    """The log-odds of abuse of each text, which are those of its most abusive window."""
    highest = np.full(len(texts), -np.inf)
    if not texts:
        return highest
    on = hardware(device)
    tokenizer, model = _load(source, on.device)
    # Without special tokens, an empty text would give the model nothing to read.
    filled = [text or " " for text in texts]
    by_text = tokens.from_transformers(tokenizer, model.base_model).windows(filled, _LONGEST_WINDOW)
    windows = [window for of_text in by_text for window in of_text]
    with torch.autocast(on.device.type, torch.bfloat16, enabled=on.dtype == torch.bfloat16):
        logits = infer(partial(_logits, tokenizer, model), windows, on.device)
    owners = np.repeat(np.arange(len(texts)), [len(of_text) for of_text in by_text])
    np.maximum.at(highest, owners, head.log_odds(torch.stack(logits).double().numpy()))
    return highest


def _logits(tokenizer: Any, model: Any, ids: Tensor, mask: Tensor) -> Tensor:
    padding = getattr(model.config, "pad_token_id", None)
    if padding is None or tokenizer.padding_side == "left":
        # Such a model classifies from the last position, so padding must not stand there.
        rows = zip(ids, mask, strict=True)
        return torch.cat([model(input_ids=row[real][None]).logits for row, real in rows])
    outputs = model(input_ids=ids.masked_fill(~mask, padding), attention_mask=mask.long())
    logits: Tensor = outputs.logits
    return logits


@lru_cache(maxsize=2)
def _load(source: Pretrained, device: torch.device) -> tuple[Any, Any]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    path = source.path()
    folder = path if path.is_dir() else path.parent
    with quiet(), torch.random.fork_rng(devices=[]):
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model, loading = AutoModelForSequenceClassification.from_pretrained(
                folder, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
            )
        except Exception as error:  # The errors for damaged or missing files share no base class.
            cause = str(error).strip().partition("\n")[0]
            raise UserError(
                f"--model {source.name}: transformers cannot load it, and code that comes with a "
                f"model is never run. {cause}"
            ) from None
    # transformers fills both gaps silently, and the scores would then mean nothing.
    if missing := sorted(loading["missing_keys"]):
        raise UserError(
            f"--model {source.name}: its weights lack {missing[0]}, so it is not a trained "
            "sequence classifier."
        )
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise UserError(
            f"--model {source.name}: it has no tokenizer. Save the tokenizer in the same folder."
        )
    return tokenizer, model.eval().requires_grad_(False).to(device)
