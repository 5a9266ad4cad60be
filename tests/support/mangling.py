"""Strategies that take something well formed, and spoil it."""

import json
from copy import deepcopy

from hypothesis import strategies as st

AWKWARD = [
    -1,
    0,
    25,
    26,
    2**31,
    2**63,
    10**30,
    1e308,
    "",
    "\0",
    "\ud800",
    "İ" * 300,
    "r1",
    "f",
    [[]],
    {"type": ""},
]
anything = st.recursive(
    st.sampled_from(AWKWARD) | st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=5,
)


@st.composite
def altered(draw, values):
    """JSON with one part, at any depth, replaced, dropped or doubled."""
    root = [deepcopy(draw(st.sampled_from(values)))]
    parent, key = root, 0
    while isinstance(child := parent[key], dict | list) and child and draw(st.integers(0, 5)):
        parent, key = child, draw(st.sampled_from([*child] if isinstance(child, dict) else range(len(child))))
    way = draw(st.sampled_from(["replace", "replace", "drop", "double"]))
    if way == "drop" and parent is not root:
        del parent[key]
    elif way == "double" and isinstance(parent, list):
        parent.insert(key, parent[key])
    else:
        parent[key] = draw(anything)
    return json.dumps(root[0]).encode()


@st.composite
def damaged(draw, values):
    """JSON with a stretch of its bytes overwritten, or cut off."""
    data = json.dumps(draw(st.sampled_from(values))).encode()
    start = draw(st.integers(0, len(data)))
    return (
        data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.sampled_from([0, 1, 9, 10**9])) :]
    )


def mangled(values):
    return altered(values) | altered(values) | damaged(values)
