"""Avatars, remarks, and what a messaging app shows for a link."""

from html.parser import HTMLParser
from typing import get_args

import aiohttp

from kahvehane.contracts.accounts import Avatar
from kahvehane.contracts.chat import Phrase
from kahvehane_gateway.features.chat.remarks import remarks_in
from kahvehane_gateway.http.assets import static_files
from kahvehane_tavla.rules import ResignMatch
from tests.support.playing import match_between
from tests.support.pure_table import refused
from tests.support.tournaments import act, organised

MARKUP = '"><b>Ayşe & Can'


class Preview(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields = {}

    def handle_starttag(self, tag, attrs):
        named = dict(attrs)
        if tag == "meta" and "property" in named:
            self.fields[named["property"].removeprefix("og:")] = named["content"]


async def preview_of(site, path):
    """As an app fetches it, with no cookie. Its picture must be there too."""
    preview = Preview()
    async with aiohttp.ClientSession(raise_for_status=True) as http:
        preview.feed(await (await http.get(site.url + path)).text())
        assert (await http.get(preview.fields["image"])).content_type == "image/jpeg"
    return preview.fields["title"], preview.fields["description"], preview.fields["image"].split("/")[-2]


def test_every_avatar_is_drawn_and_every_remark_has_words_in_each_language():
    assert all(f"avatars/{each}.svg" in static_files() for each in get_args(Avatar))
    assert remarks_in("tr").keys() == remarks_in("en").keys() > {*get_args(Phrase), "no_fixing", "one_away"}
    assert not set(remarks_in("tr").values()) & set(remarks_in("en").values())


async def test_an_avatar_is_seen_by_others_and_erased_with_its_player(guest):
    player, other = await guest(), await guest()

    await player.request("PUT", "/api/me/avatar", {"avatar": "cat"})

    assert (await other.request("GET", f"/api/players/{player.id}"))["avatar"] == "cat"
    assert (await player.request("GET", "/api/me/data"))["account"]["avatar"] == "cat"
    with refused("malformed"):
        await player.request("PUT", "/api/me/avatar", {"avatar": "cezve"})
    await player.request("POST", "/api/me/erasure", {})
    assert (await other.request("GET", f"/api/players/{player.id}"))["avatar"] == ""


async def test_a_remark_is_plain_text_to_a_reader_that_does_not_know_it(players, seats):
    path = f"/api/tables/{seats[0].table.id}/chat"

    await players[0].request("POST", path, {"id": "a", "remark": "no_fixing"})

    [line] = await players[1].chat(seats[0].table.id)
    assert (line.text, line.phrase, line.remark) == ("Zar tutma!", None, "no_fixing")
    with refused("malformed"):
        await players[0].request("POST", path, {"id": "b", "remark": "no_fixing", "text": "sakın"})


async def test_an_invitation_and_a_finished_match_have_a_title_and_a_picture(site, guest):
    host, other = await guest(MARKUP), await guest("Mehmet")
    waiting = await host.host("okey")
    async with match_between(host, other, length=3) as seats:
        await host.say(ended := seats[0].table.id, "gizli")
        await seats[0].send(ResignMatch())

    assert await preview_of(site, f"/t/{waiting}") == (f"{MARKUP} rakip bekliyor", "Okey · Tek el", "okey")
    for path in (f"/t/{ended}", f"/t/{ended}/replay"):
        title, description, picture = await preview_of(site, path)
        assert (title, picture) == ("Maçı Mehmet kazandı", "tavla")
        assert description.startswith(f"{MARKUP} – Mehmet · Tavla · 3 sayı")
    assert (await preview_of(site, "/"))[::2] == ("Kahvehane", "common")


async def test_a_challenges_preview_does_not_name_whom_it_is_for(site, member):
    host, rival = await member(), await member()

    preview = await preview_of(site, f"/t/{await host.host('tavla', challenge=rival.name)}")

    assert host.name in preview[0]
    assert rival.name not in "".join(preview)


async def test_a_tournament_has_a_preview(site, member):
    organiser = await member()
    tournament = await organised(organiser, [], name="Cuma & Pazar", listed=False)

    title, description, picture = await preview_of(site, f"/tournaments/{tournament}")

    assert (title, description[:5], picture) == ("Cuma & Pazar", "Tavla", "tournaments")
    await act(organiser, tournament, "cancellation")


async def test_a_link_to_a_tavla_table_names_only_the_house_rules_that_differ(site, guest):
    host = await guest()

    async def description(**options):
        return (await preview_of(site, f"/t/{await host.host('tavla', options)}"))[1]

    assert "standart saat · açılışta yeniden atış" in await description(opening="reroll")
    assert "standart saat · kazanan başlar" in await description(starter="winner")
    assert "standart saat ·" not in await description()
