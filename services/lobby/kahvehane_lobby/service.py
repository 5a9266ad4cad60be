from kahvehane.messages import community, moderation
from kahvehane.messages import lobby as calls
from kahvehane.runtime.database import Database, database_of
from kahvehane.runtime.lifetimes import PRUNE_EVERY
from kahvehane.runtime.outage import retry_on_outage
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
        await serve(calls.CREATE_GUEST, directory.create_guest)
        await serve(calls.RENAME, directory.rename)
        await serve(calls.CHOOSE_AVATAR, directory.choose_avatar)
        await serve(calls.PLAYERS, directory.named)
        await serve(calls.PLAYER_CALLED, directory.called)
        await serve(calls.REGISTERED_AT, directory.registered_at)
        await serve(calls.AUTHENTICATE, sessions.authenticate)
        await serve(calls.SIGN_OUT, sessions.sign_out)
        await serve(calls.SIGN_OUT_EVERYWHERE, sessions.sign_out_everywhere)
        await serve(calls.TOKENS, sessions.tokens)
        await serve(calls.ISSUE_TOKEN, sessions.issue_token)
        await serve(calls.REVOKE_TOKEN, sessions.revoke_token)
        await serve(calls.REGISTER, accounts.register)
        await serve(calls.SIGN_IN, accounts.sign_in)
        await serve(calls.RECOVER, accounts.recover)
        await serve(calls.CHANGE_PASSWORD, accounts.change_password)
        await serve(calls.RENEW_RECOVERY_CODE, accounts.renew_recovery_code)
        await serve(calls.CONFIRM, accounts.confirm_erasure)
        await serve(calls.ACCOUNT_DATA, data.held)
        await serve(calls.ERASE, erasure.erase)
        await serve(calls.OFF_THE_BOARDS, directory.off_the_boards)
        await serve(calls.DECLARE_BOT, bots.declare)
        await serve(calls.BOT_SINCE, bots.since)

        blocks = Blocks(database, bus, directory)
        chat = TableChat(database, bus)
        await serve(calls.BLOCKS, blocks.listed)
        await serve(calls.BLOCK, blocks.block)
        await serve(calls.UNBLOCK, blocks.unblock)
        await serve(calls.POST_CHAT, chat.post_line)
        await serve(calls.READ_CHAT, chat.read_lines)
        await serve(calls.CHAT_OF_PLAYER, chat.lines_of_player)

        await _serve_moderation(service, database, directory, chat, addresses, departures)

        host = TableHost(database, bus, directory, blocks, service.settings)
        listings = Listings(database, bus)
        pairing = Pairing(database, bus, service.settings.pairing_seconds)
        await serve(calls.HOST, host.host)
        await serve(calls.JOIN, host.join)
        await serve(calls.REMATCH, Rematches(database, bus, directory, blocks, host).rematch)
        await serve(calls.OPEN_TABLES, listings.on_offer)
        await serve(calls.SEEK, pairing.seek)
        await serve(calls.STOP_SEEKING, pairing.stop)
        await serve(calls.CANCEL_SEEK, pairing.cancel)

        socket_events = SocketEvents(database)
        await serve(calls.REPORT_SOCKETS, socket_events.note)
        await serve(calls.SOCKET_EVENTS, socket_events.at_table)

        await _serve_community(service, database, listings, departures)

        answers = SavedAnswers(database)
        await serve(calls.FIND_ANSWER, answers.find)
        await serve(calls.SAVE_ANSWER, answers.save)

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
    await service.serve(calls.REPORT_PLAYER, reports.report_player)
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
    await service.serve(moderation.INVITE, invitations.make)
    await service.serve(moderation.INVITATIONS, invitations.valid)
    await service.serve(moderation.CHECK_INVITATION, invitations.check)
    await service.serve(moderation.REVOKE_INVITATION, invitations.revoke)


async def _serve_community(
    service: Service, database: Database, listings: Listings, departures: Departures
) -> None:
    friendships = Friendships(database, service.bus)
    await service.serve(community.FIND_PLAYERS, friendships.find)
    await service.serve(community.FRIENDS, friendships.listed)
    await service.serve(community.BEFRIEND, friendships.befriend)
    await service.serve(community.UNFRIEND, friendships.unfriend)
    await service.serve(community.PRIVACY, friendships.privacy)
    await service.serve(community.SET_PRIVACY, friendships.set_privacy)

    queries = ClubQueries(database, listings)
    changes = ClubChanges(database, service.bus, departures)
    await service.serve(community.FIND_CLUBS, queries.find)
    await service.serve(community.CLUB, queries.club)
    await service.serve(community.FOUND_CLUB, changes.found)
    await service.serve(community.EDIT_CLUB, changes.edit)
    await service.serve(community.JOIN_CLUB, changes.join)
    await service.serve(community.CHANGE_ROLE, changes.change_role)
    await service.serve(community.CHANGE_INVITATION, changes.change_invitation)
    await service.serve(community.CLUB_OF_TABLE, queries.club_of_table)
    await service.serve(community.STANDING, queries.standing)
    service.every(FINISH_EVERY, lambda: replace_banned_admins(database))

    tournaments = TournamentRegister(database, service.bus)
    await service.serve(community.NOTE_TOURNAMENT, tournaments.note)
    await service.serve(community.TOURNAMENT_DETAILS, tournaments.details)
    await service.serve(community.CHANGE_TELEVISION, tournaments.change_television)
    service.every(FINISH_EVERY, tournaments.call_off_closed)
