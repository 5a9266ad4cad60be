"""Every regular expression in the product's Python and JavaScript, found by itself, against slow inputs."""

import ast
import re
from functools import partial
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support.slow_inputs import costs_more, pumped

ROOT = Path(__file__).parents[2]
SIZES = (22, 400, 2500, 20_000)
"""Growing, so that a pattern of a high degree fails before it would hang."""
MOST_STEPS = 40 * SIZES[-1]
"""A linear pattern takes under 3 for each character, and a quadratic one hundreds."""
NO_OUTSIDE_INPUT = ("local_servers/", "kahvehane_gateway/assets.py", "http/description.py", "/vendor/")
ANCHORED = {"match", "fullmatch"}
USES = {*ANCHORED, "search", "sub", "split", "findall", "finditer"}
IN_SCRIPT = re.compile(r"(?<=[(= ])/((?![*/ ])(?:\\.|\[(?:\\.|[^]\n])*+]|[^/\n])++)/([gi]*)(?=[.,;)])")


def sources(suffix):
    files = [file for folder in ("shared", "services", "examples") for file in (ROOT / folder).rglob(suffix)]
    return [file for file in sorted(files) if not any(each in str(file) for each in NO_OUTSIDE_INPUT)]


def uses_in_python(text):
    """Each pattern, with the name of the method that is called on it."""
    tree = ast.parse(text)
    names = {node.value: ast.unparse(node.targets[0]) for node in ast.walk(tree) if type(node) is ast.Assign}
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg == "pattern" and isinstance(node.value, ast.Constant):
            yield re.compile(node.value.value), "search"
        if not (isinstance(node, ast.Call) and ast.unparse(node.func).startswith("re.") and node.args):
            continue
        source = node.args[0]
        source = next((value for value, name in names.items() if name == ast.unparse(source)), source)
        if not isinstance(source, ast.Constant):
            continue
        pattern = source.value if isinstance(source.value, str) else source.value.decode()
        if node.func.attr == "compile":
            flags = sum(getattr(re, each) for each in re.findall(r"re\.([A-Z]+)\b", ast.unparse(node)))
            used = {use for use in USES if f"{names.get(node)}.{use}(" in text}
            yield from ((re.compile(pattern, flags), use) for use in used or ["search"])
        elif node.func.attr in USES:
            yield re.compile(pattern), node.func.attr


def uses_in_script(text):
    """Python's engine backtracks as a browser's does, and these patterns mean the same in both."""
    for pattern, flags in IN_SCRIPT.findall(text):
        yield re.compile(pattern, re.ASCII | (re.I if "i" in flags else 0)), "search"


def examples_of(pattern):
    found = set()
    without_guards = re.sub(r"\(\?<?[!=][^)]*\)|(?<=[*+])\+|\\b", "", pattern.pattern)
    alphabet = st.characters(codec="utf-8" if not pattern.pattern.isascii() else "ascii")
    texts = st.from_regex(re.compile(without_guards, pattern.flags), fullmatch=True, alphabet=alphabet)
    few = settings(max_examples=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    few(given(texts)(lambda text: found.add(text[:40])))()
    return sorted(found)


def is_slow(pattern, use):
    run = getattr(pattern, use if use in ANCHORED else "findall")
    examples = examples_of(pattern)
    return any(
        costs_more(partial(run, text), MOST_STEPS)
        for size in SIZES
        for example in examples
        for text in pumped(example, size)
    )


def test_no_pattern_in_python_is_slow_on_any_input():
    uses = {use for file in sources("*.py") for use in uses_in_python(file.read_text())}

    assert len(uses) > 30
    assert [pattern.pattern for pattern, use in uses if is_slow(pattern, use)] == []


def test_no_pattern_in_a_script_is_slow_on_any_input():
    uses = {use for file in sources("*.js") for use in uses_in_script(file.read_text())}

    assert len(uses) > 15
    assert [pattern.pattern for pattern, use in uses if is_slow(pattern, use)] == []


def test_the_search_finds_a_pattern_that_is_slow():
    [python] = uses_in_python('NUMBERS = re.compile("1+1+1+,")\nNUMBERS.match(line)')
    [script] = uses_in_script("text.replace(/0+$/, '');")

    assert is_slow(*python)
    assert is_slow(*script)
