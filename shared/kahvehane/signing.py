"""Signing a record, so that of two that differ one can be shown to be the site's. See docs/records.md."""

from typing import Any, TypeVar

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Struct, json
from msgspec.structs import replace

from kahvehane.record import Signature

R = TypeVar("R", bound=Struct)


def canonical(document: dict[str, Any]) -> bytes:
    """RFC 8785, which for ASCII keys and whole numbers is sorted keys and no spaces."""
    return json.encode({key: value for key, value in document.items() if key != "signature"}, order="sorted")


def public_key(secret: bytes) -> str:
    return Ed25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw().hex()


def signed(record: R, secret: bytes) -> R:
    """For a table's record, or a tournament's."""
    value = Ed25519PrivateKey.from_private_bytes(secret).sign(canonical(json.decode(json.encode(record))))
    return replace(record, signature=Signature(public_key(secret), value.hex()))


def is_valid_signature(signature: Signature, document: dict[str, Any]) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signature.key))
        key.verify(bytes.fromhex(signature.value), canonical(document))
    except (InvalidSignature, ValueError):
        return False
    return True
