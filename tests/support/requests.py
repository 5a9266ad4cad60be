"""HTTP requests whose status and text matter, and not only their JSON."""

import aiohttp


async def status_and_text(site, client, method, address, body=None):
    """A redirect's text is where it leads."""
    headers = {"Authorization": f"Bearer {client.token}"} if client else {}
    url = site.url + address
    async with aiohttp.request(method, url, json=body, headers=headers, allow_redirects=False) as response:
        return response.status, response.headers.get("Location") or await response.text(errors="replace")


async def status_of(site, client, address):
    status, _ = await status_and_text(site, client, "GET", address)
    return status
