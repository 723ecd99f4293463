from domain.kernel.actions import Action, number_choice, offer
from domain.kernel.audience import PUBLIC, only
from domain.kernel.clock import Clock, Deadline
from domain.kernel.game import Chance, Game, Outcome, Role, Viewer
from domain.kernel.messages import Command, SeatNames
from domain.kernel.play import Play
from domain.kernel.refusal import Refused
from liars_dice.messages import Bid, Call, Called, Cup, Options, Raised, Rolled, RoundBegan
from liars_dice.state import Player, State, View, evolve


class LiarsDice(Game[State, View, Options]):
    id = "liars-dice"
    title = "Liar's Dice"
    author = "folk tradition"
    summary = "Bid on the dice under everyone's cups, or call the last bid a lie. The last with dice wins."
    roles = (Role("player", 2, 6, ("Anne", "Grace", "Mary", "Rachel", "Sadie", "Teuta"), has_bot=True),)
    commands = (Bid, Call)
    events = (RoundBegan, Rolled, Raised, Called)
    revealing = frozenset({Called})
    evolve = staticmethod(evolve)

    def initial(self, options: Options, turn_ms: int | None) -> State:
        return State(options.dice, turn_ms)

    def start(self, play: Play[State]) -> None:
        self.begin_round(play, dict.fromkeys(play.roles, play.state.first_dice), min(play.roles))

    def begin_round(self, play: Play[State], dice: dict[int, int], first: int) -> None:
        play.emit(RoundBegan(play.state.round + 1, first), PUBLIC)
        for seat, count in dice.items():
            roll = play.dice.roll("cup", count, owner=seat)
            play.emit(Rolled(seat, roll.dice), only(seat), roll)

    def decide(self, play: Play[State], seat: int, command: Command) -> None:
        state, last = play.state, play.state.bid
        if seat != state.turn:
            raise Refused("not-your-turn", "It is not your turn.")
        match command:
            case Bid(count=count, face=face):
                if last and (count, face) <= (last.count, last.face):
                    raise Refused("bid-too-low", "Bid more dice, or as many of a higher face.")
                if count > sum(map(len, state.cups.values())):
                    raise Refused("bid-too-high", "There are not so many dice on the table.")
                play.emit(Raised(seat, count, face), PUBLIC)
            case Call():
                if last is None:
                    raise Refused("no-bid", "There is no bid to call.")
                cups = tuple(Cup(owner, dice) for owner, dice in state.cups.items() if dice)
                found = sum(cup.dice.count(last.face) for cup in cups)
                loser = seat if found >= last.count else last.seat
                play.emit(Called(seat, last, cups, found, loser), PUBLIC)
                left = {owner: len(dice) for owner, dice in play.state.cups.items() if dice}
                if len(left) > 1:
                    self.begin_round(play, left, loser if loser in left else play.state.after(loser))

    def awaited(self, state: State) -> list[int]:
        return [state.turn] if state.turn else []

    def outcome(self, state: State, names: SeatNames) -> Outcome | None:
        left = [seat for seat, dice in state.cups.items() if dice]
        return Outcome((left[0],), f"{names[left[0]]} wins.", "won") if len(left) == 1 else None

    def view(self, state: State, viewer: Viewer, clock: Clock) -> View:
        players = [Player(seat, len(dice)) for seat, dice in state.cups.items()]
        return View(state.round, state.turn, players, state.cups.get(viewer.seat, ()), state.bid, state.call)

    def actions(self, view: View, viewer: Viewer, options: Options) -> list[Action]:
        if viewer.seat != view.turn:
            return []
        last, most = view.bid, sum(player.dice for player in view.players)
        offers = [offer("Call it a lie", Call())] if last else []
        for face in range(1, 7):
            least = last.count + (face <= last.face) if last else 1
            if least <= most:
                choices = {"count": number_choice("How many", least, most)}
                offers.append(offer(f"Bid on {face}s", Bid(least, face), choices))
        return offers

    def ask(self, state: State, seat: int, command: Command) -> str:
        return f"{state.round}:{state.bid.count}x{state.bid.face}" if state.bid else f"{state.round}"

    def deadlines(self, state: State) -> list[Deadline]:
        if state.turn is None or state.turn_ms is None:
            return []
        return [Deadline(state.since + state.turn_ms, state.since, (state.turn,))]

    def expire(self, play: Play[State], deadline: Deadline) -> None:
        self.decide(play, deadline.seats[0], Call() if play.state.bid else Bid(1, 1))

    def bot(self, view: View, viewer: Viewer, options: Options, chance: Chance) -> Command:
        """Makes a bid that she expects to be true, or calls if there is none."""
        unseen = sum(player.dice for player in view.players) - len(view.cup)
        moves: list[Command] = [action.command for action in self.actions(view, viewer, options)]
        likely = [m for m in moves if isinstance(m, Bid) and m.count <= view.cup.count(m.face) + unseen / 6]
        return chance.choice(likely or moves[:1])
