"""Which network a request comes from, for the limits that go by address."""

from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address

from aiohttp import web

from kahvehane.contracts.accounts import THIS_MACHINE
from kahvehane.contracts.text import escaped


def address_of(request: web.Request, proxy_hops: int) -> str:
    """Each trusted proxy adds an entry at the end of the header. The rest is the client's word."""
    forwarded = ",".join(request.headers.getall("X-Forwarded-For", ())).split(",")
    proxied = forwarded[-proxy_hops].strip() if 0 < proxy_hops <= len(forwarded) else ""
    return network_of(proxied[:64] or request.remote or "")


@lru_cache(10_000)
def network_of(text: str) -> str:
    """An IPv6 subscriber has a whole /64, and can use any address in it."""
    try:
        address = ip_address(text)
    except ValueError:
        return escaped(text)
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if address.is_loopback:
        return THIS_MACHINE
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)
