"""Puts notices into a reader's words. templates/inbox/words.html says how a feature gives them."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, get_args, get_type_hints

from markupsafe import Markup

from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.inbox import TITLES, Notice, NoticeKind, notice_kinds
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.rendering import template_exports
from kahvehane_gateway.http.web_folders import GATEWAY

_SUBJECTS = get_args(get_type_hints(NoticeKind)["subject"])


class WordedNotice(NamedTuple):
    notice: Notice
    sentence: Markup
    address: str
    answer: str
    template: str


@cache
def words_by_kind(language: str) -> dict[str, dict[str, Any]]:
    """In the order of their subjects."""
    words = {}
    for path in sorted(GATEWAY.glob("features/*/templates/*/notices.html")):
        name = f"{path.parent.name}/{path.name}"
        for kind, own in template_exports(language, name)["notices"].items():
            words[kind] = own | {"template": name}
    kinds = sorted(notice_kinds().values(), key=lambda kind: _SUBJECTS.index(kind.subject))
    return {kind.name: words[kind.name] for kind in kinds}


async def worded(context: RequestContext, notices: Sequence[Notice]) -> list[WordedNotice]:
    people = await context.players(
        filter(None, (each for one in notices for each in (*one.others, one.partner)))
    )
    subjects = [each.subject for each in notices if not each.table]
    titles = await context.ask(TITLES, PlayerRequest(context.me.id, subjects)) if subjects else {}
    sentence = template_exports(context.language, "inbox/words.html")["sentence"]

    def put_into_words(notice: Notice) -> WordedNotice:
        words = words_by_kind(context.language)[notice.kind]
        return WordedNotice(
            notice,
            sentence(notice, words["says"], people, titles.get(notice.subject)),
            words["address"].format(subject=notice.subject),
            str(words.get("answer", "")),
            words["template"],
        )

    return [put_into_words(each) for each in notices]
