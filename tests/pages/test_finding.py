import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from xrefgen.pages.finding import KeyFinder

LAST = 2**64 - 1
keys = st.integers(0, LAST) | st.integers(0, 20) | st.integers(LAST - 20, LAST)


@given(st.sets(keys).map(sorted), st.lists(keys))
def test_each_key_is_found_where_it_stands_however_they_cluster(known, others):
    wanted = others + known[::-1]
    found = KeyFinder(np.array(known, np.uint64))(np.array(wanted, np.uint64))
    assert found.tolist() == [known.index(key) if key in known else -1 for key in wanted]
