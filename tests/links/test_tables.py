import numpy as np
import pytest

from xrefgen.index.tables import stable_order


@pytest.mark.parametrize("size", [0, 1, 2, 4096, 5000])
def test_stable_order_tells_apart_hashes_that_differ_only_in_their_low_bits(size):
    random = np.random.default_rng(size)
    hashes = random.integers(0, 8, size, np.uint64) << 61 | random.integers(0, 8, size, np.uint64)
    ranks = random.integers(0, 4, size, np.uint8)
    assert stable_order(hashes, ranks).tolist() == np.lexsort((ranks, hashes)).tolist()
