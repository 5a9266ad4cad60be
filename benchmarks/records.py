"""`python -m benchmarks.records`: how fast records are verified, on one core, signature and all."""

import json
import time

from kahvehane.signing import public_key
from kahvehane_audit import verify
from tests.support.chronicle import SIGNING_KEY, Chronicle

MATCHES = 100

if __name__ == "__main__":
    files = [json.dumps(Chronicle(seed=n).play().revealed().record()).encode() for n in range(MATCHES)]
    began, keys = time.process_time(), [public_key(SIGNING_KEY)]
    verdicts = [verify(each, keys) for each in files]
    took = time.process_time() - began
    assert not any(verdict.fault for verdict in verdicts)
    turns = sum(verdict.turns for verdict in verdicts) / MATCHES
    print(f"{MATCHES / took:.0f} five-point matches a second, of {turns:.0f} turns each")
