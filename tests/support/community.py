"""Friends and clubs, through the API."""

import secrets


async def befriend(one, other):
    await one.request("PUT", f"/api/me/friends/{other.id}")
    await other.request("PUT", f"/api/me/friends/{one.id}")


async def friends_of(client):
    listed = await client.request("GET", "/api/me/friends")
    return {kind: [each.get("player", each)["id"] for each in listed[kind]] for kind in listed}


async def found_club(admin, joining="open", members=(), name="Kulüp"):
    """Returns its id."""
    details = {"id": secrets.token_hex(8), "name": f"{name} {secrets.token_hex(3)}", "joining": joining}
    club = (await admin.request("POST", "/api/clubs", details))["id"]
    for member in members:
        await member.request("POST", f"/api/clubs/{club}/members", {})
    return club


async def roles_in(club, asker):
    members = (await asker.request("GET", f"/api/clubs/{club}"))["members"]
    return {member["player"]["id"]: member["role"] for member in members}


async def private_club(admin, members=(), name="Kulüp"):
    """One that is joined by invitation. Returns its id."""
    club = await found_club(admin, "invitation", name=name)
    link = {"invitation": (await admin.request("POST", f"/api/clubs/{club}/invitation"))["invitation"]}
    for member in members:
        await member.request("POST", f"/api/clubs/{club}/members", link)
    return club


async def set_role(admin, club, player, role):
    """With no role, the player leaves or is expelled."""
    path = f"/api/clubs/{club}/members/{player.id}"
    await (admin.request("PUT", path, {"role": role}) if role else admin.request("DELETE", path))


async def make_room(owner, members=(), name="Bizim masa", game="tavla", **options):
    room = await owner.request(
        "POST", "/api/rooms", {"id": secrets.token_hex(8), "name": name, "game": game, "options": options}
    )
    for member in members:
        await member.request("POST", f"/api/rooms/{room['id']}/members", {"key": room["key"]})
    return room


async def come_into(room, *members):
    for member in members:
        await member.request("PUT", f"/api/rooms/{room['id']}/visit", {})


async def start_in(room, member, **choices):
    """Returns the table's id."""
    body = {"id": secrets.token_hex(8), **choices}
    return (await member.request("POST", f"/api/rooms/{room['id']}/tables", body))["table"]["id"]
