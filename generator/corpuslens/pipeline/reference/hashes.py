"""A sample of a dataset's texts, as short hashes.

The hash of a text decides whether it is in the sample, so a text is sampled in every dataset or in
none. The shipped hashes must stay valid on every machine. The analyses' own cleaning is therefore
not used here, because it changes with the libraries that repair texts and find their words.
"""

import string
from collections.abc import Mapping
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from corpuslens_analyses.text.columns import Strings, replace

Hashes = NDArray[np.uint64]

ONE_IN = 4  # One text in this many is sampled.
FEWEST_LETTERS = 20  # Two datasets can have a shorter text without having the same post.
HASH_BYTES = 5

# These are listed, because the members of Unicode's own classes change with its version.
_SIGNS = (
    r"\x{80}-\x{bf}\x{2000}-\x{2bff}\x{fe00}-\x{fe0f}\x{feff}\x{fffd}\x{1f000}-\x{1faff}"
    r"\x{589}\x{5be}\x{5f3}\x{5f4}"  # Armenian and Hebrew
    r"\x{60c}\x{61b}\x{61f}\x{640}\x{66a}-\x{66d}\x{6d4}"  # Arabic
    r"\x{964}\x{965}\x{1360}-\x{1368}"  # Indic and Ethiopic
    r"\x{3000}-\x{3003}\x{3008}-\x{3020}\x{30fb}"  # Chinese, Japanese and Korean
)
# What publishers remove or replace: links, mentions and their stand-ins, entities, signs and emoji.
_UNSTABLE = rf"https?:[!-~]*|@[a-z0-9_]+|&#?[a-z0-9]+;|\b(?:rt|url|user)\b|[{_SIGNS}]+"
_ASCII_SIGNS = bytes(set(range(128)) - set((string.ascii_lowercase + string.digits).encode()))


class Matches(NamedTuple):
    sampled: int
    found: dict[str, int]  # By slug, how many of the sampled texts that dataset has.


def sampled_hashes(texts: Strings) -> Hashes:
    """In rising order, and each only once."""
    # Unicode never changes how a character is decomposed, nor which letters form a case pair.
    folded = pc.utf8_lower(pc.utf8_normalize(texts, "NFKD"))
    sample = set()
    for text in replace(folded, _UNSTABLE, "").cast(pa.large_binary()).to_numpy(False):
        letters = text.translate(None, _ASCII_SIGNS)
        hashed = blake2b(letters, digest_size=1 + HASH_BYTES).digest()
        if hashed[0] % ONE_IN == 0 and len(letters.decode()) >= FEWEST_LETTERS:
            sample.add(hashed[1:])
    return np.sort(unpacked(b"".join(sample)))


def packed(hashes: Hashes) -> bytes:
    return hashes.astype("<u8").view(np.uint8).reshape(-1, 8)[:, :HASH_BYTES].tobytes()


def unpacked(content: bytes) -> Hashes:
    short = np.frombuffer(content, np.uint8).reshape(-1, HASH_BYTES)
    return np.pad(short, ((0, 0), (0, 8 - HASH_BYTES))).view("<u8").ravel()


def matches(own: Hashes, others: Mapping[str, Hashes]) -> Matches:
    found = {
        slug: len(np.intersect1d(own, other, assume_unique=True)) for slug, other in others.items()
    }
    return Matches(len(own), found)
