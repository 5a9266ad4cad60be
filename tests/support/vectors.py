import hashlib
import json
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"


def vectors(name):
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text().splitlines()]


def summary(results):
    """What a case of tavla-plays.jsonl says of its results."""
    text = json.dumps(sorted(results), separators=(",", ":"))
    return len(results), hashlib.sha256(text.encode()).hexdigest()[:16]
