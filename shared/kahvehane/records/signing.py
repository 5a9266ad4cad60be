"""Signing a record, so that of two that differ one can be shown to be the site's. See docs/records.md."""

from typing import Any, TypeVar

from msgspec import Struct, json
from msgspec.structs import replace
from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from kahvehane.records.table import Signature

R = TypeVar("R", bound=Struct)


def canonical(document: dict[str, Any]) -> bytes:
    """RFC 8785, which for ASCII keys and whole numbers is sorted keys and no spaces."""
    return json.encode({key: value for key, value in document.items() if key != "signature"}, order="sorted")


def public_key(secret: bytes) -> str:
    return bytes(SigningKey(secret).verify_key).hex()


def signed(record: R, secret: bytes) -> R:
    """For a table's record, or a tournament's."""
    value = SigningKey(secret).sign(canonical(json.decode(json.encode(record)))).signature
    return replace(record, signature=Signature(public_key(secret), value.hex()))


def is_valid_signature(signature: Signature, document: dict[str, Any]) -> bool:
    try:
        key = VerifyKey(bytes.fromhex(signature.key))
        key.verify(canonical(document), bytes.fromhex(signature.value))
    except (BadSignatureError, ValueError):
        return False
    return True
