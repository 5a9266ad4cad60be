"""What passes over a socket."""

from msgspec import Raw, Struct

from kahvehane.contracts import RequestId
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.table_lists import MyTable
from kahvehane.table.placings import Placing
from kahvehane.table.state import Table

MAX_NAMED_SPECTATORS = 20


class Frame(Struct, frozen=True, tag_field="type"):
    pass


class Send(Frame, frozen=True, tag="command"):
    id: RequestId
    command: Raw


class Sync(Frame, frozen=True, tag="sync"):
    """Asks for a whole view."""


class View(Frame, frozen=True, omit_defaults=True, tag="view"):
    """The whole table as one seat, or a spectator, may see it."""

    version: int
    seat: int | None
    table: Table
    game: Raw
    placings: list[Placing] = []
    """By seat, once the table has ended."""


class Committed(Frame, frozen=True, omit_defaults=True, tag="commit"):
    """The events of one commit that this socket may see. There may be none."""

    version: int
    time: int
    events: list[Raw]
    placings: list[Placing] = []
    """By seat, in the commit that ends the table."""


class Time(Frame, frozen=True, tag="time"):
    """The table's play time, whether it runs, and how long it has stood still. Sent at least every 5 s."""

    time: int
    running: bool
    stopped: int


class Accepted(Frame, frozen=True, tag="accepted"):
    """The command is in the log, at or before `version`. Its commit may arrive before or after this."""

    id: str
    version: int


class Rejected(Frame, frozen=True, tag="refused"):
    id: str | None
    code: str
    detail: str


class Said(Frame, frozen=True, tag="said"):
    """There is a new line in the table's chat."""


class PlayerChanged(Frame, frozen=True, tag="player"):
    """Somebody who sits at the table has another name, face or label."""

    player: Player


class Spectators(Frame, frozen=True, tag="spectators"):
    """Who watches a private table. It is sent to a seated player whose socket asked with `?spectators`.

    `players` are the first 20 by name, `more` counts the others who have a session, and `strangers` the
    sockets that have none. It follows each view, and each change within about a second.
    """

    players: list[Player]
    more: int
    strangers: int


class UrgentNotice(Struct, frozen=True):
    """A notice that needs an answer now, in the reader's language."""

    id: int
    text: str
    address: str
    answer: str


class InboxChanged(Frame, frozen=True, tag="inbox", omit_defaults=True):
    unread: int
    urgent: list[UrgentNotice] = []


class TablesChanged(Frame, frozen=True, tag="open_tables"):
    pass


class LiveTables(Frame, frozen=True, tag="live_tables"):
    """The live tables among people that wait for this player, or are being played."""

    tables: list[MyTable]


class UnendedTables(Frame, frozen=True, tag="my_tables"):
    """Every table that has not ended, at which this player sits or to which they are challenged."""

    tables: list[MyTable]


class ModerationChanged(Frame, frozen=True, tag="moderation"):
    unseen: int
    """Moderators' acts on this player that they have not seen."""


class FriendsChanged(Frame, frozen=True, tag="friends"):
    """A friendship, a request, or a friend's presence has changed.

    `online` maps each online friend to their listed table or null. `playing` has those at any live table.
    """

    online: dict[str, str | None]
    playing: list[str] = []


class CommunityChanged(Frame, frozen=True, tag="community"):
    """Something has changed in one of the player's clubs or tournaments."""


NewsFrame = (
    InboxChanged
    | TablesChanged
    | LiveTables
    | UnendedTables
    | ModerationChanged
    | FriendsChanged
    | CommunityChanged
    | Rejected
)
ClientFrame = Send | Sync
ServerFrame = View | Committed | Time | Accepted | Rejected | Said | PlayerChanged | Spectators
