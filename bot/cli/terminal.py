"""A table in the terminal, on the same services and database as a table on Discord."""

import asyncio
import re
import secrets
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from typing import ParamSpec, TypeVar

from rich import box
from rich.console import Console
from rich.markdown import Markdown
from rich.table import Table

from bot.config import Config
from bot.screens.coach.lessons import rival_line, stars_so_far
from bot.screens.core import words
from bot.screens.core.characters import read_stage, rival_at
from bot.screens.play import labels, reveal
from bot.screens.play.lobby import bots_to_come
from bot.screens.play.seat import holding
from bot.services.core.runner import Runner, Service
from bot.services.core.transaction import Refusal
from bot.services.core.wording import restored
from bot.services.people import wallets
from bot.services.people.members import TERMINAL_GUILD, Caller
from bot.services.play import dealer, lessons, lobbies, moves, seating, uninstalled
from bot.services.play.moves import TurnId
from bot.services.play.tables import Ending, Phase, Status
from bot.services.play.terms import Terms
from bot.services.views import snapshots
from bot.services.views.hand_views import HandView
from bot.services.views.table_views import SeatView, TableView
from engine.circuit.stages import STAGES
from engine.family import Bot
from engine.opponents.scripted import BotFault
from engine.reading import BadInput, slug, tidy, whole_number

P = ParamSpec("P")
T = TypeVar("T")

PLAYER = "local"
LEAVE_WORDS = {"q", "quit", "exit", "leave"}
HELP_WORDS = {"?", "h", "help", "rules"}


@contextmanager
def terminal(config: Config, seed: str | None = None) -> Iterator["Terminal"]:
    # The loop runs only inside each call, so that waiting for a line is ordinary blocking input.
    with asyncio.Runner() as loop:
        runner = Runner(config)
        try:
            loop.run(runner.database.open())
            yield Terminal(loop, runner, seed)
        finally:
            loop.run(runner.database.close())


class Terminal:
    def __init__(self, loop: asyncio.Runner, runner: Runner, seed: str | None) -> None:
        self._loop = loop
        self._runner = runner
        self._seed = seed
        self._console = Console(highlight=False, markup=False)
        self._begun = self._revealed = 0
        self._named_a_number = False  # If so, a standing order is left to run without asking.

    def learn(self, name: str | None) -> None:
        if name:
            self.play(lessons.terms_of(read_stage(name)))
        stars = self._do(lessons.progress, self._caller())
        if not name:
            self._say(rival_line(key, stars) for key in STAGES)
        upcoming = rival_at(lessons.next_stage(stars)).name.lower()
        self._say([f"{stars_so_far(stars)}. Next: `nashville learn {upcoming}`."])

    def play(self, terms: Terms, bots: Sequence[Bot] = ()) -> None:
        """`bots`, if any, take the place of those in the terms."""
        names = tuple(bot.name.replace(",", " ") for bot in bots)  # They are stored with commas.
        terms = replace(terms, timer=None, bots=names or terms.bots)
        table_id = self._open(terms)
        self._runner.guest_bots = {(names[n], n + 1): bot for n, bot in enumerate(bots)}
        try:
            self._play(terms, table_id)
        except BotFault:
            self._do(dealer.refund_and_close, table_id, Ending.FAULT)
            raise

    def _play(self, terms: Terms, table_id: int) -> None:
        self._console.rule(f"{terms.game.title} · {words.schedule(terms)}")
        self._say(terms.game.rules())
        if terms.lesson:
            self._say([f"**Clue:** {STAGES[terms.lesson].clue}"])
        else:
            self._say(bots_to_come(terms, 1))
        self._say(["Type a move and press Enter. `help` gives an example, and `quit` leaves."])
        self._do(lobbies.start, self._caller(), table_id)
        while True:
            snapshot = self._loop.run(self._runner.read(snapshots.snapshot, table_id))
            table, (seat,) = snapshot.table, snapshot.seats.values()
            if seat.last and seat.last.number > self._revealed:
                self._reveal(table, seat.last)
                self._say(restored(seat.sitter.remark or "").splitlines())
            if table.phase == Phase.CLOSED:
                return self._sum_up(table, seat)
            self._act(table, seat)

    def _open(self, terms: Terms) -> int:
        secret = None if self._seed is None else sha256(self._seed.encode()).digest()
        self._do(uninstalled.close_tables, None)
        with suppress(Refusal):
            self._do(seating.leave, self._caller())  # A table that a killed process left open.
        if (
            secret is None
            and not terms.for_practice
            and self._do(wallets.look, self._caller()).balance < terms.game.round_stake()
        ):
            with suppress(Refusal):
                self._say_rebuy(self._do(wallets.rebuy, self._caller()).just_added)
        return self._do(lobbies.open_table, self._caller(), None, terms, known_secret=secret)

    def _act(self, table: TableView, seat: SeatView) -> None:
        caller = self._caller()
        if seat.hand:
            self._take_turn(table, seat.hand)
        elif seat.sitter.status == Status.SEATED:
            self._do(dealer.end_pause, table.id)
        elif seat.rebuy_would_cover:
            self._do(seating.rebuy_and_return, caller, table.id)
            self._say_rebuy(self._runner.config.chips.rebuy - seat.balance)
        else:
            self._say([f"You have {seat.balance:,} chips, too few for these stakes."])
            self._do(seating.leave, caller, table.id)

    def _take_turn(self, table: TableView, hand: HandView) -> None:
        assert hand.ask is not None  # Bots never keep us waiting.
        self._begin(table, hand)
        game, turn = table.terms.game, TurnId(table.id, hand.number, hand.step)
        if hand.ask.standing and self._named_a_number:
            self._say(reveal.situation(game, hand))
            self._do(moves.move, self._caller(), turn, str(hand.ask.default))
            return
        self._say([*holding(game, hand), hand.ask.prompt])
        while (line := self._read_line(hand.ask.verb)) is not None:
            if tidy(line).lstrip("/") in HELP_WORDS:
                self._say([*game.rules(), f"**For example:** {game.example()}", hand.ask.prompt])
                continue
            try:
                self._do(moves.move, self._caller(), turn, line)
                self._named_a_number = whole_number(line) is not None
                return
            except (Refusal, BotFault):
                raise  # Another terminal has taken the seat, or a bot from a file has failed.
            except BadInput as error:
                print(error, file=sys.stderr)
        self._say([f"You leave the table. {seating.MOVES_STAND}"])
        self._do(seating.leave, self._caller(), table.id)

    def _begin(self, table: TableView, hand: HandView) -> None:
        if hand.number > self._begun:
            self._begun = hand.number
            self._console.rule(labels.hand_heading(table, hand.number), align="left")

    def _read_line(self, verb: str) -> str | None:
        """None when the player leaves."""
        try:
            while not (line := input(f"{verb}> ")).strip():
                pass
        except (EOFError, KeyboardInterrupt):
            line = None
        if line is None or not sys.stdin.isatty():
            print()
        return None if line is None or slug(line) in LEAVE_WORDS else line

    def _reveal(self, table: TableView, hand: HandView) -> None:
        self._begin(table, hand)
        self._revealed = hand.number
        lines = reveal.seat_lines(table.terms.game, hand)
        grid = Table(box=box.SIMPLE, show_header=False)
        for justify in ("left", "left", "left", "right"):
            grid.add_column(justify=justify)
        for _, won, *cells in lines:  # A cell is not Markdown, so it loses its marks.
            grid.add_row(
                *(re.sub(r"\\(.)|`", r"\1", cell) for cell in cells),
                style="bold green" if won else None,
            )
        self._console.print(grid)
        self._say([*reveal.headline(table.story), reveal.verdict(table.terms.game, hand)])

    def _sum_up(self, table: TableView, seat: SeatView) -> None:
        heading, lines = reveal.standings(table)
        self._console.rule(heading, align="left")
        ending = "Practice: no chips moved." if table.practice else f"Balance: {seat.balance:,}."
        self._say([*lines, *(line for each in reveal.awards(table) for line in each.lines), ending])

    def _say_rebuy(self, chips: int) -> None:
        self._say([f"You were short of chips, so you took a free rebuy of {chips:,}."])

    def _say(self, lines: Iterable[str]) -> None:
        if text := "  \n".join(lines):
            self._console.print(Markdown(text))

    def _caller(self) -> Caller:
        request_id = "seeded" if self._seed is not None else secrets.token_hex(8)
        return Caller(PLAYER, PLAYER, TERMINAL_GUILD, request_id, guild_name="the terminal")

    def _do(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return self._loop.run(self._runner.transact(service, *args, **kwargs))
