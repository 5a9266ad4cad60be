"""Layers, colours, z-indexes and media conditions are each declared in one place."""

import re

import pytest

from kahvehane_gateway.http.assets import static_files, text_of

COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
TOKENS = re.compile(r"^@layer tokens \{$.*?^\}$", re.DOTALL | re.MULTILINE)
COLOUR = re.compile(r"#[0-9a-f]{3,8}\b|\b(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|color)\(", re.IGNORECASE)
PAINTED = re.compile(r"(?:color|background|fill|stroke|shadow|outline|border(?:-top|-right|-bottom|-left)?)$")
KEYWORD = re.compile(
    "none|transparent|currentColor|inherit|solid|dashed|double|inset|in|srgb|circle|at|closest-side"
    "|center|bottom|no-repeat|border-box"
)
PALETTES = {"common/theme.css", "okey/tiles.css", "tavla/board.css"}
SHEETS = {name: COMMENT.sub("", text_of(name)) for name in static_files() if name.endswith(".css")}
CONDITIONS = re.findall(r'^  \w+: "(.+)",$', text_of("common/layouts.js"), re.MULTILINE)

each_sheet = pytest.mark.parametrize("name", sorted(SHEETS))


def declarations(css):
    return re.findall(r"^\s*([\w-]+):\s([^;{}]+);", css, re.MULTILINE)


@each_sheet
def test_every_rule_is_in_a_layer_that_the_theme_declares(name):
    order = re.match(r"\s*@layer (.+);", SHEETS["common/theme.css"])[1].split(", ")
    outermost = re.findall(r"^(\S.*) \{$", SHEETS[name], re.MULTILINE)

    assert set(outermost) <= {"@font-face", *(f"@layer {layer}" for layer in order)}


def test_the_theme_and_each_game_have_one_palette_at_the_top_of_a_file():
    found = {name: TOKENS.search(css) for name, css in SHEETS.items() if "@layer tokens {" in css}

    assert set(found) == PALETTES
    assert not any("{" in SHEETS[name][: tokens.start()] for name, tokens in found.items())


@each_sheet
def test_no_colour_is_written_outside_a_palette(name):
    for field, value in declarations(TOKENS.sub("", SHEETS[name])):
        assert not COLOUR.search(value), f"{field}: {value}"
        if PAINTED.search(field):
            words = re.findall(r'(?<![\w".-])[a-zA-Z][\w-]*+(?![(.])', value)
            assert all(map(KEYWORD.fullmatch, words)), f"{field}: {value}"


@each_sheet
def test_every_z_index_is_on_the_scale(name):
    scale = {f"var({field})" for field, _ in declarations(SHEETS["common/theme.css"]) if field[:4] == "--z-"}
    used = {value for field, value in declarations(SHEETS[name]) if field == "z-index"}

    assert {value.removesuffix(" !important") for value in used} <= scale


@each_sheet
def test_every_media_condition_has_a_name(name):
    queries = re.findall(r"@media ([^{]+) \{", SHEETS[name])

    assert {each.strip() for query in queries for each in query.split(",")} <= set(CONDITIONS)


def test_scripts_ask_for_media_conditions_by_name():
    scripts = "".join(text_of(name) for name in static_files() if name.endswith(".js"))

    assert set(re.findall(r"matchMedia\(([^.)]*)", scripts)) == {"LAYOUTS", "PREFERENCES"}


def test_every_token_that_is_used_is_defined():
    everything = "".join(SHEETS.values())
    set_by_scripts = {"--unit"}

    used = set(re.findall(r"var\((--[\w-]+)\)", everything))

    assert used <= {field for field, _ in declarations(everything)} | set_by_scripts
