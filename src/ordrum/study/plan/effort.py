"""The memory and time that each kind of work takes on a quiet machine, without a margin."""

from typing import NamedTuple

from ordrum.ner.settings import TaggerSettings
from ordrum.study.plan.sizes import TextSize
from ordrum.training.settings import Settings

MB = 1e6
MICROSECOND = 1e-6
PYTHON_MB = 500
"""The interpreter with numpy, pandas and numba's compiler."""
TORCH_MB = {"cpu": 1500, "auto": 4000, "cuda": 4000}
START_SECONDS = 30
BYTES_A_WORD = 200
"""Its string, and its places in a list and a dict."""
PEER_SLOWDOWN = 10
"""Of gensim, fastText and torch on a CPU."""
SOFTMAX_AS_NEGATIVES = 12
MOST_PARSED_MB = 8000
"""Inputs that are larger than this allows for, such as saved pages, are read as a stream."""


class Effort(NamedTuple):
    mb: float
    seconds: float

    def repeated(self, times: int) -> "Effort":
        return Effort(self.mb, self.seconds * times)


def parsing(size: float, files: int = 0) -> Effort:
    """Reading `size` bytes into Python's objects, and resampling each of some result files."""
    mb = PYTHON_MB + min(20 * size / MB, MOST_PARSED_MB)
    return Effort(mb, START_SECONDS + size * MICROSECOND + 3 * files)


def corpus_building(size: float, text: TextSize, threads: int) -> Effort:
    """Priced as wikitext in bz2, the slowest input. Each worker has a cache of words."""
    mb = PYTHON_MB + 150 * threads + text.distinct_words * BYTES_A_WORD / MB
    return Effort(mb, START_SECONDS + 0.6 * size * MICROSECOND / _speedup(threads))


def parameters(settings: Settings, text: TextSize) -> float:
    return settings.dim * (2 * text.words + (settings.buckets if settings.subwords else 0))


def training(settings: Settings, text: TextSize, threads: int) -> Effort:
    """A GPU is priced as one thread of the CPU trainer."""
    in_torch = settings.backend_on(settings.device) != "numba"
    adam_on_cpu = settings.backend == "torch" and settings.device != "cuda"
    is_peer = settings.engine != "ordrum"

    copies = 6 if adam_on_cpu else 3 if is_peer else 2
    size = 4 * (copies * parameters(settings, text) + text.tokens) + BYTES_A_WORD * text.words
    mb = PYTHON_MB + (TORCH_MB[settings.device] if in_torch else 0) + size / MB

    a_token = _microseconds_a_token(settings) * (PEER_SLOWDOWN if is_peer or adam_on_cpu else 1)
    an_epoch = a_token * text.kept_tokens(settings.subsample) + 0.01 * text.tokens
    speedup = 1 if settings.device == "cuda" else _speedup(threads)
    writing = 0.2 * parameters(settings, text)
    return Effort(
        mb, START_SECONDS + (settings.epochs * an_epoch / speedup + writing) * MICROSECOND
    )


def _microseconds_a_token(settings: Settings) -> float:
    """Measured at the default settings, and scaled by the rows that an example touches."""
    softmax = settings.loss == "hierarchical-softmax"
    outputs = 1 + (SOFTMAX_AS_NEGATIVES if softmax else settings.negatives)
    if settings.architecture == "cbow":
        usual, rows = 0.3, (2 * settings.window + outputs) / 16
    else:
        usual, rows = 1.0, settings.window * outputs / 30
    return (2.5 if settings.subwords else usual) * rows * max(settings.dim, 50) / 100


def scoring(values: float) -> Effort:
    """Reading vectors of this many numbers, and holding a copy or two."""
    return Effort(PYTHON_MB + 10 * values / MB, 2 * START_SECONDS + 0.5 * values * MICROSECOND)


def tagging(settings: TaggerSettings, tokens: float, device: str, threads: int) -> Effort:
    """Training one tagger: six operations for each weight and token."""
    weights = settings.layers * settings.width * (4 * settings.width + 2 * settings.feed_forward)
    batch_tokens = 150 * settings.batch
    states = batch_tokens * settings.layers * (settings.feed_forward + 10 * settings.width)
    size = 16 * weights + 8 * states + BYTES_A_WORD * tokens
    operations_a_second = 1e12 if device == "cuda" else 2e10 * _speedup(threads)
    a_token = 6 * weights / operations_a_second + 20 * settings.layers * MICROSECOND
    seen = tokens * (settings.epochs or min(max(1e6 / tokens, 2), 20))
    return Effort(PYTHON_MB + TORCH_MB[device] + size / MB, START_SECONDS + seen * a_token)


def _speedup(threads: int) -> float:
    return threads**0.75
