"""The fused Triton kernel: gather, dot products, sigmoid and updates in one pass.

Each program walks a run of a chunk in order, like a thread of the CPU kernel. A word's input
vector is read as the word enters the window, lives in a ring of registers, and is written as it
leaves. Updates are atomic, so none is lost. Reads of theta skip the L1 cache (".cg"), which
would never see another multiprocessor's updates.
"""

# Triton reads annotations as types of its own, so only constants have one.
# ruff: noqa: ANN001, ANN201, ANN202
# mypy: ignore-errors

import triton
import triton.language as tl

TILE = tl.constexpr(8)
"""The number of output rows, or n-gram rows, that the kernel reads at once."""


@triton.jit
def _place(theta, rows, WIDTH: tl.constexpr, BLOCK: tl.constexpr):
    """Return pointers to some rows, and their mask. Offsets are 64-bit, for theta can be huge."""
    columns = tl.arange(0, BLOCK)[None, :]
    return theta + rows.to(tl.int64) * WIDTH + columns, columns < WIDTH


@triton.jit
def _read(theta, rows, wanted, WIDTH: tl.constexpr, BLOCK: tl.constexpr):
    pointers, inside = _place(theta, rows, WIDTH, BLOCK)
    return tl.load(pointers, inside & wanted, other=0.0, cache_modifier=".cg")


@triton.jit
def _add(theta, factors, rows, wanted, steps, WIDTH: tl.constexpr, BLOCK: tl.constexpr):
    """Add steps to some rows, each times the row's factor on the learning rate."""
    pointers, inside = _place(theta, rows, WIDTH, BLOCK)
    tl.atomic_add(pointers, steps * tl.load(factors + rows), inside & wanted, sem="relaxed")


@triton.jit
def _ngram_tile(by_member, start, end):
    members = start + tl.arange(0, TILE)[:, None]
    return tl.load(by_member + members, members < end, other=0), members < end


@triton.jit
def _input_vector(theta, row, ngram_rows, start, end, WIDTH: tl.constexpr, BLOCK: tl.constexpr):
    """Compute the mean of a word's own row and its n-grams' rows."""
    vector = _read(theta, row, True, WIDTH, BLOCK)
    parts = (end - start + 1).to(tl.float32)
    while start < end:
        rows, wanted = _ngram_tile(ngram_rows, start, end)
        vector += tl.sum(_read(theta, rows, wanted, WIDTH, BLOCK), 0, keep_dims=True)
        start += TILE
    return vector / parts


@triton.jit
def _add_to_ngrams(
    theta, factors, ngram_rows, start, end, step, WIDTH: tl.constexpr, BLOCK: tl.constexpr
):
    while start < end:
        rows, wanted = _ngram_tile(ngram_rows, start, end)
        _add(theta, factors, rows, wanted, step, WIDTH, BLOCK)
        start += TILE


@triton.jit
def _gains_and_loss(scores, signs, counted, rate):
    margins = signs * scores
    losses = tl.where(margins < 0, -margins, 0.0) + tl.log(1 + tl.exp(-tl.abs(margins)))
    gains = rate * signs * tl.sigmoid(-margins)
    return tl.where(counted, gains, 0.0), tl.sum(tl.where(counted, losses, 0.0))


@triton.jit
def _cbow(
    outputs,
    factors,
    ring,
    context,
    target,
    negatives,
    rate,
    NEGATIVES: tl.constexpr,
    WIDTH: tl.constexpr,
    BLOCK: tl.constexpr,
):
    hidden = tl.sum(tl.where(context, ring, 0.0), 0, keep_dims=True)
    step, loss = tl.zeros((1, BLOCK), tl.float32), tl.zeros((), tl.float32)
    for first in range(0, NEGATIVES + 1, TILE):
        k = first + tl.arange(0, TILE)[:, None]
        wanted = k <= NEGATIVES
        rows = tl.where(k == 0, target, tl.load(negatives + k - 1, (k > 0) & wanted, other=0))
        vectors = _read(outputs, rows, wanted, WIDTH, BLOCK)
        scores = tl.sum(vectors * hidden, 1, keep_dims=True)
        gains, more = _gains_and_loss(scores, tl.where(k == 0, 1.0, -1.0), wanted, rate)
        _add(outputs, factors, rows, wanted, gains * hidden, WIDTH, BLOCK)
        step += tl.sum(gains * vectors, 0, keep_dims=True)
        loss += more
    return tl.where(context, ring + step, ring), loss


@triton.jit
def _skipgram(
    outputs,
    factors,
    ring,
    context,
    target,
    negatives,
    rate,
    NEGATIVES: tl.constexpr,
    WIDTH: tl.constexpr,
    BLOCK: tl.constexpr,
):
    """Take skip-gram's step for a window: against its centre, and then against each negative."""
    row, loss = target, tl.zeros((), tl.float32)
    for k in range(NEGATIVES + 1):
        # Asked for early, so that the two waits for memory overlap.
        following = tl.load(negatives + k, k < NEGATIVES, other=0)
        vector = _read(outputs, row, True, WIDTH, BLOCK)
        scores = tl.sum(ring * vector, 1, keep_dims=True)
        gains, more = _gains_and_loss(scores, tl.where(k == 0, 1.0, -1.0), context, rate)
        _add(outputs, factors, row, True, tl.sum(gains * ring, 0, keep_dims=True), WIDTH, BLOCK)
        ring += gains * vector
        loss += more
        row = following
    return ring, loss


@triton.jit(do_not_specialize=["first_input", "first_output", "positions", "run"])
def learn(
    theta,
    factors,
    words,
    targets,
    segments,
    is_target,
    negatives,
    ngram_starts,
    ngram_rows,
    sums,
    first_input,
    first_output,
    positions,
    run,
    first_rate,
    last_rate,
    CBOW: tl.constexpr,
    SUBWORDS: tl.constexpr,
    WINDOW: tl.constexpr,
    NEGATIVES: tl.constexpr,
    WIDTH: tl.constexpr,
    BLOCK: tl.constexpr,
    SLOTS: tl.constexpr,
):
    """Train on a chunk, with `run` of its `positions` for each GPU program.

    A program puts its loss and its number of examples in `sums`.
    Position i has slot i modulo SLOTS. BLOCK and SLOTS are powers of two.
    """
    program = tl.program_id(0)
    first = WINDOW + program * run
    last = tl.minimum(first + run, WINDOW + positions)
    outputs = theta + first_output.to(tl.int64) * WIDTH
    scales = factors + first_output
    slots = tl.arange(0, SLOTS)[:, None]
    ring, entered = tl.zeros((SLOTS, BLOCK), tl.float32), tl.zeros((SLOTS, BLOCK), tl.float32)
    loss, examples = tl.zeros((), tl.float64), tl.zeros((), tl.int64)

    entering = first - WINDOW
    while entering < last + 3 * WINDOW:
        at, leaving = entering - WINDOW, entering - 2 * WINDOW
        if entering < last + WINDOW:
            word = tl.load(words + entering)
            if SUBWORDS:
                start, end = tl.load(ngram_starts + word), tl.load(ngram_starts + word + 1)
                vector = _input_vector(
                    theta, first_input + word, ngram_rows, start, end, WIDTH, BLOCK
                )
            else:
                vector = _read(theta, first_input + word, True, WIDTH, BLOCK)
            its_slot = slots == (entering & (SLOTS - 1))
            ring, entered = tl.where(its_slot, vector, ring), tl.where(its_slot, vector, entered)

        if tl.load(is_target + at, (at >= first) & (at < last), other=0) != 0:
            held = leaving + ((slots - leaving) & (SLOTS - 1))
            around = tl.load(segments + held, (held <= entering) & (held != at), other=-1)
            context = around == tl.load(segments + at)
            target, noise = tl.load(targets + at), negatives + at * NEGATIVES
            rate = first_rate + (last_rate - first_rate) * (at - first) / run
            if CBOW:
                ring, more = _cbow(
                    outputs, scales, ring, context, target, noise, rate, NEGATIVES, WIDTH, BLOCK
                )
                examples += 1
            else:
                ring, more = _skipgram(
                    outputs, scales, ring, context, target, noise, rate, NEGATIVES, WIDTH, BLOCK
                )
                examples += tl.sum(context.to(tl.int64))
            loss += more.to(tl.float64)

        if leaving >= first - WINDOW:
            left = tl.load(words + leaving)
            moved = tl.where(slots == (leaving & (SLOTS - 1)), ring - entered, 0.0)
            step = tl.sum(moved, 0, keep_dims=True)
            _add(theta, factors, first_input + left, True, step, WIDTH, BLOCK)
            if SUBWORDS:
                begin, stop = tl.load(ngram_starts + left), tl.load(ngram_starts + left + 1)
                _add_to_ngrams(theta, factors, ngram_rows, begin, stop, step, WIDTH, BLOCK)
        entering += 1

    tl.store(sums + 2 * program, loss)
    tl.store(sums + 2 * program + 1, examples.to(tl.float64))
