"""A program written against 0.1.0, for a client generated from openapi/released.json. Never update it."""

import sys
import uuid

from vespers_client import AuthenticatedClient, Client, models
from vespers_client.api.feeds import list_events
from vespers_client.api.games import list_games
from vespers_client.api.players import create_player
from vespers_client.api.tables import create_table, get_table, send_command, take_seat

NEW_TABLES = {
    "run-nun-run": models.RnrNewTable,
    "nuns-on-the-run": models.NotrNewTable,
    "cain": models.CainNewTable,
}


def checked(reply):
    if isinstance(reply, models.Problem):
        raise SystemExit(reply.detail)
    return reply


def sign_up(url, name):
    player = checked(create_player.sync(client=Client(url), body=models.NewPlayer(name)))
    return AuthenticatedClient(url, player.token)


def send(client, table, command):
    # A command's schema is named after its type: `rnr.get_out` is RnrGetOutCommand.
    model = getattr(models, command["type"].title().replace(".", "").replace("_", "") + "Command")
    body = model.from_dict(command)
    checked(send_command.sync(table.id, client=client, body=body, idempotency_key=uuid.uuid4().hex))


def play(url, game_id):
    game = next(game for game in checked(list_games.sync(client=Client(url))).items if game.id == game_id)
    roles = [role.id for role in game.roles for _ in range(min(role.max_, 2))]
    players = [sign_up(url, f"Player {number}") for number in range(1, len(roles) + 1)]
    host = players[0]
    table = checked(create_table.sync(client=host, body=NEW_TABLES[game_id].from_dict({"game": game_id})))
    for player, role in zip(players, roles, strict=True):
        checked(take_seat.sync(table.id, client=player, body=models.NewSeat(role, invite=table.invite)))
    send(host, table, {"type": "table.start"})

    cursor = 0
    while (view := checked(get_table.sync(table.id, client=host))).status == "playing":
        player = next(player for player, seat in zip(players, view.seats, strict=True) if seat.awaited)
        actions = checked(get_table.sync(table.id, client=player)).actions
        send(player, table, actions[0].command.to_dict())
        page = checked(list_events.sync(table.id, client=host, after=cursor))
        cursor = page.cursor
        for event in page.events:
            print(event.text)
    print(f"The table has {view.status}.")


if __name__ == "__main__":
    play(*sys.argv[1:])
