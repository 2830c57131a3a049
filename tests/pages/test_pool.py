import random
import re

import numpy as np
import pytest

from xrefgen.pages.pool import Pool, characters


@pytest.mark.parametrize("seed", range(20))
def test_joining_equals_plain_strings(seed):
    chance, pool = random.Random(seed), Pool()
    sizes = [0, 1, 63, 64, 65, 128, 129, 5000, *range(40)]
    texts = ["".join(chance.choices("ab<é→", k=chance.choice(sizes))) for _ in range(60)]
    pieces, rows = pool.each(texts), chance.choice([1, 7, 20_000])
    left, right = (np.array(chance.choices(range(len(texts)), k=rows)) for _ in range(2))
    joined = pool.join(pieces[left], "|", pieces[right])
    expected = [f"{texts[first]}|{texts[second]}" for first, second in zip(left, right, strict=True)]
    assert pool.strings(joined) == pool.short_strings(joined) == expected
    assert [pool.strings(column) for column in pool.fields(joined, "|")] == [
        [texts[at] for at in column] for column in (left, right)
    ]


@pytest.mark.parametrize("seed", range(10))
def test_single_characters_join_as_any_text_does(seed):
    chance, pool = random.Random(seed), Pool()
    texts = ["".join(chance.choices("aé", k=chance.choice([0, 1, 127, 128, 300]))) for _ in range(50)]
    marked = np.array([chance.random() < 0.5 for _ in texts])
    kinds = [
        (pool.each(texts), texts),
        ("|", ["|"] * len(texts)),
        ("é", ["é"] * len(texts)),
        (characters("!", marked), ["!" * each for each in marked.tolist()]),
    ]
    columns, expected = zip(*chance.sample([kinds[0], *chance.choices(kinds, k=5)], 6), strict=True)
    assert pool.strings(pool.join(*columns)) == list(map("".join, zip(*expected, strict=True)))


@pytest.mark.parametrize("seed", range(10))
def test_squeezing_leaves_single_spaces(seed):
    chance, pool = random.Random(seed), Pool()
    texts = ["".join(chance.choices("aé \t\n", k=chance.randrange(6))) for _ in range(200)]
    assert pool.strings(pool.squeezed(pool.each(texts))) == [re.sub(r"\s+", " ", text.rstrip()) for text in texts]


def test_pieces_outlast_the_growth_of_their_pool():
    pool = Pool()
    first = pool.each(["kept", ""])
    pool.reserve(len(pool.data))
    assert pool.strings(pool.join(first, "!")) == ["kept!", "!"]


def test_numbers():
    pool, values = Pool(), [0, 9, 10, 9_999, 10_000, 100_001, 99_999_999]
    assert pool.strings(pool.decimals(np.array(values))) == list(map(str, values))
    assert pool.strings(pool.hexadecimals(np.array([0xAB << 48, 2**64 - 1], np.uint64), 5)) == ["00ab0", "fffff"]
