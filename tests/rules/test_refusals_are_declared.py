import ast
from pathlib import Path

from kahvehane.contracts import declared
from kahvehane.messaging.refusals import RefusalKind

ROOT = Path(__file__).parents[2]


def codes_raised_in(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        is_refusal = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Refused"
        if is_refusal and isinstance(node.args[0], ast.Constant):
            yield node.args[0].value


def test_every_refusal_outside_a_game_has_a_status():
    sources = [*ROOT.glob("shared/**/*.py"), *ROOT.glob("services/**/*.py")]
    shared = [path for path in sources if not {"tavla", "okey"} & set(path.relative_to(ROOT).parts)]
    raised = {code for path in shared for code in codes_raised_in(path)}

    assert "not_your_turn" in raised
    assert raised - {kind.code for kind in declared(RefusalKind)} == set()
