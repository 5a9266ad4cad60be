"""The chat's ready-made lines. The site has some, and each game adds its own."""

from functools import cache

from kahvehane_gateway.http.rendering import game_words, shown_games, template_exports


@cache
def remarks_in(language: str) -> dict[str, str]:
    """The words of each, by its name."""
    own = template_exports(language, "chat/remarks.html")
    remarks = own["phrases"] | own["banter"] | own["orders"]
    for game in shown_games():
        remarks |= game_words(language, game)["remarks"]
    return {name: str(words) for name, words in remarks.items()}
