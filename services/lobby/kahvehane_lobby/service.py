from kahvehane.config.lifetimes import PRUNE_EVERY
from kahvehane.contracts import clubs, friends, idempotency, moderation, tables, timelines
from kahvehane.contracts.accounts import (
    ACCOUNT_DATA,
    AUTHENTICATE,
    BOT_SINCE,
    CHANGE_PASSWORD,
    CHOOSE_AVATAR,
    CONFIRM,
    CREATE_GUEST,
    DECLARE_BOT,
    ERASE,
    ISSUE_TOKEN,
    OFF_THE_BOARDS,
    PLAYER_CALLED,
    PLAYERS,
    RECOVER,
    REGISTER,
    REGISTERED_AT,
    RENAME,
    RENEW_RECOVERY_CODE,
    REVOKE_TOKEN,
    SIGN_IN,
    SIGN_OUT,
    SIGN_OUT_EVERYWHERE,
    TOKENS,
)
from kahvehane.contracts.chat import CHAT_OF_PLAYER, POST_CHAT, READ_CHAT
from kahvehane.contracts.invitations import CHECK_INVITATION, INVITATIONS, INVITE, REVOKE_INVITATION
from kahvehane.contracts.moderation import REPORT_PLAYER
from kahvehane.contracts.tournaments import CHANGE_TELEVISION, NOTE_TOURNAMENT, TOURNAMENT_DETAILS
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.database import Database, database_of
from kahvehane.runtime.service import Service, running
from kahvehane_lobby.answers import SavedAnswers
from kahvehane_lobby.clubs.changes import ClubChanges
from kahvehane_lobby.clubs.leaving import replace_banned_admins
from kahvehane_lobby.clubs.queries import ClubQueries
from kahvehane_lobby.departures import Departures
from kahvehane_lobby.moderation.acts import Moderation
from kahvehane_lobby.moderation.history import ActHistory
from kahvehane_lobby.moderation.invitations import SiteInvitations
from kahvehane_lobby.moderation.reports import Reports
from kahvehane_lobby.moderation.takedowns import Takedowns
from kahvehane_lobby.people.accounts import Accounts
from kahvehane_lobby.people.addresses import Addresses
from kahvehane_lobby.people.bots import BotAccounts
from kahvehane_lobby.people.erasure import FINISH_EVERY, Erasure
from kahvehane_lobby.people.passwords import Passwords
from kahvehane_lobby.people.personal_data import PersonalData
from kahvehane_lobby.people.players import PlayerDirectory
from kahvehane_lobby.people.sessions import Sessions
from kahvehane_lobby.pruning import prune
from kahvehane_lobby.social.blocks import Blocks
from kahvehane_lobby.social.chat import TableChat
from kahvehane_lobby.social.friends import Friendships
from kahvehane_lobby.tables.hosting import TableHost
from kahvehane_lobby.tables.listings import Listings
from kahvehane_lobby.tables.pairing import Pairing
from kahvehane_lobby.tables.rematches import Rematches
from kahvehane_lobby.tables.socket_events import SocketEvents
from kahvehane_lobby.tournaments import TournamentRegister


async def main() -> None:
    async with running("lobby") as service:
        database = await database_of(service)
        bus = service.bus
        serve = service.serve

        addresses = Addresses(database, service.settings)
        directory = PlayerDirectory(database, addresses)
        sessions = Sessions(database, bus)
        passwords = Passwords(service.settings.password_megabytes)
        accounts = Accounts(database, bus, sessions, passwords, addresses)
        bots = BotAccounts(database, bus, directory)
        data = PersonalData(database)
        departures = Departures(database, bus)
        erasure = Erasure(database, bus, departures)
        await retry_on_outage(directory.restore_name_keys)  # before any name is taken
        await serve(CREATE_GUEST, directory.create_guest)
        await serve(RENAME, directory.rename)
        await serve(CHOOSE_AVATAR, directory.choose_avatar)
        await serve(PLAYERS, directory.named)
        await serve(PLAYER_CALLED, directory.called)
        await serve(REGISTERED_AT, directory.registered_at)
        await serve(AUTHENTICATE, sessions.authenticate)
        await serve(SIGN_OUT, sessions.sign_out)
        await serve(SIGN_OUT_EVERYWHERE, sessions.sign_out_everywhere)
        await serve(TOKENS, sessions.tokens)
        await serve(ISSUE_TOKEN, sessions.issue_token)
        await serve(REVOKE_TOKEN, sessions.revoke_token)
        await serve(REGISTER, accounts.register)
        await serve(SIGN_IN, accounts.sign_in)
        await serve(RECOVER, accounts.recover)
        await serve(CHANGE_PASSWORD, accounts.change_password)
        await serve(RENEW_RECOVERY_CODE, accounts.renew_recovery_code)
        await serve(CONFIRM, accounts.confirm_erasure)
        await serve(ACCOUNT_DATA, data.held)
        await serve(ERASE, erasure.erase)
        await serve(OFF_THE_BOARDS, directory.off_the_boards)
        await serve(DECLARE_BOT, bots.declare)
        await serve(BOT_SINCE, bots.since)

        blocks = Blocks(database, bus, directory)
        chat = TableChat(database, bus)
        await serve(friends.BLOCKS, blocks.listed)
        await serve(friends.BLOCK, blocks.block)
        await serve(friends.UNBLOCK, blocks.unblock)
        await serve(POST_CHAT, chat.post_line)
        await serve(READ_CHAT, chat.read_lines)
        await serve(CHAT_OF_PLAYER, chat.lines_of_player)

        await _serve_moderation(service, database, directory, chat, addresses, departures)

        host = TableHost(database, bus, directory, blocks, service.settings)
        listings = Listings(database, bus)
        pairing = Pairing(database, bus, service.settings.pairing_seconds)
        await serve(tables.HOST, host.host)
        await serve(tables.JOIN, host.join)
        await serve(tables.REMATCH, Rematches(database, bus, directory, blocks, host).rematch)
        await serve(tables.OPEN_TABLES, listings.on_offer)
        await serve(tables.SEEK, pairing.seek)
        await serve(tables.STOP_SEEKING, pairing.stop)
        await serve(tables.CANCEL_SEEK, pairing.cancel)

        socket_events = SocketEvents(database)
        await serve(timelines.REPORT_SOCKETS, socket_events.note)
        await serve(timelines.SOCKET_EVENTS, socket_events.at_table)

        await _serve_community(service, database, listings, departures)

        answers = SavedAnswers(database)
        await serve(idempotency.FIND_ANSWER, answers.find)
        await serve(idempotency.SAVE_ANSWER, answers.save)

        # Clocks stop when the probe is late, so it has a connection for which no request competes.
        probed = await database_of(service, connections=1)
        await service.answer_probes(probed.probe)
        await service.consume(listings.follow)
        service.every(PRUNE_EVERY, lambda: prune(database, bus))
        service.every(FINISH_EVERY, erasure.finish)
        service.every(FINISH_EVERY, departures.finish)
        service.every(PRUNE_EVERY, erasure.purge_chat_again)
        bus.on_gap.append(lambda: service.spawn(retry_on_outage(erasure.purge_chat_again)))
        service.every(PRUNE_EVERY, addresses.prune)
        service.every(PRUNE_EVERY, directory.restore_name_keys)


async def _serve_moderation(
    service: Service,
    database: Database,
    directory: PlayerDirectory,
    chat: TableChat,
    addresses: Addresses,
    departures: Departures,
) -> None:
    reports = Reports(database, directory, chat, service.settings.report_days)
    history = ActHistory(database, service.bus, directory, reports, addresses)
    acts = Moderation(database, service.bus, directory, history, departures)
    takedowns = Takedowns(database, service.bus, history, TournamentRegister(database, service.bus))
    await service.serve(REPORT_PLAYER, reports.report_player)
    await service.serve(moderation.REPORTS, reports.after)
    await service.serve(moderation.MODERATORS_REPORTS, reports.for_moderators_after)
    await service.serve(moderation.OPERATORS_ACT, acts.as_operator)
    await service.serve(moderation.MODERATORS_ACT, acts.as_moderator)
    await service.serve(moderation.OPERATORS_TAKEDOWN, takedowns.as_operator)
    await service.serve(moderation.MODERATORS_TAKEDOWN, takedowns.as_moderator)
    await service.serve(moderation.ANNULMENT_REASON, history.annulment_reason)
    await service.serve(moderation.ACTS, history.newest)
    await service.serve(moderation.ACTS_ON, history.told_to)
    await service.serve(moderation.MARK_SEEN, history.mark_seen)
    await service.serve(moderation.ACCOUNT_FACTS, history.account_facts)
    service.every(FINISH_EVERY, acts.finish)
    service.every(PRUNE_EVERY, reports.prune)

    invitations = SiteInvitations(database)
    await service.serve(INVITE, invitations.make)
    await service.serve(INVITATIONS, invitations.valid)
    await service.serve(CHECK_INVITATION, invitations.check)
    await service.serve(REVOKE_INVITATION, invitations.revoke)


async def _serve_community(
    service: Service, database: Database, listings: Listings, departures: Departures
) -> None:
    friendships = Friendships(database, service.bus)
    await service.serve(friends.FIND_PLAYERS, friendships.find)
    await service.serve(friends.FRIENDS, friendships.listed)
    await service.serve(friends.BEFRIEND, friendships.befriend)
    await service.serve(friends.UNFRIEND, friendships.unfriend)
    await service.serve(friends.PRIVACY, friendships.privacy)
    await service.serve(friends.SET_PRIVACY, friendships.set_privacy)

    queries = ClubQueries(database, listings)
    changes = ClubChanges(database, service.bus, departures)
    await service.serve(clubs.FIND_CLUBS, queries.find)
    await service.serve(clubs.CLUB, queries.club)
    await service.serve(clubs.FOUND_CLUB, changes.found)
    await service.serve(clubs.EDIT_CLUB, changes.edit)
    await service.serve(clubs.JOIN_CLUB, changes.join)
    await service.serve(clubs.CHANGE_ROLE, changes.change_role)
    await service.serve(clubs.CHANGE_INVITATION, changes.change_invitation)
    await service.serve(clubs.CLUB_OF_TABLE, queries.club_of_table)
    await service.serve(clubs.STANDING, queries.standing)
    service.every(FINISH_EVERY, lambda: replace_banned_admins(database))

    tournaments = TournamentRegister(database, service.bus)
    await service.serve(NOTE_TOURNAMENT, tournaments.note)
    await service.serve(TOURNAMENT_DETAILS, tournaments.details)
    await service.serve(CHANGE_TELEVISION, tournaments.change_television)
    service.every(FINISH_EVERY, tournaments.call_off_closed)
