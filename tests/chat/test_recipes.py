"""Follows the manual's Discord recipes as written, with only the invite link's permissions.

The page gives each command and button. A test says who acts, and what they should then see.
"""

import json
import re
from urllib.parse import parse_qs, urlsplit

import discord
import pytest

from bot.chat.api.permissions import invite_link
from bot.chat.commands import COMMANDS
from tests import manual
from tests.chat.commands.test_open_rounds import DAY, rows_in
from tests.chat.commands.test_organising import organiser, roles_of
from tests.chat.commands.test_seasons import latest, until
from tests.chat.server import Person, labels, private, text

SLASH = {each.qualified_name: each for top in COMMANDS for each in getattr(top, "commands", [top])}
RECIPES = [each for page in manual.USERS_PAGES for each in manual.recipes(page)]
FOLLOWED = []


@pytest.fixture
async def server(server, monkeypatch):
    """The bot has the permissions of its link, and inherits no other from @everyone."""
    backend, guild = server.env.backend, server.guild.id
    (asked,) = map(int, parse_qs(urlsplit(invite_link(1)).query)["permissions"])
    (own_role,) = backend.get_member(guild, backend.bot_user.id).role_ids
    members = discord.Permissions(use_application_commands=True, read_message_history=True)
    backend.edit_role(guild, guild, {"permissions": discord.Permissions.view_channel.flag})
    backend.edit_role(guild, own_role, {"permissions": asked})
    role, add = server.guild.create_role("Members", permissions=members), server.guild.add_member
    monkeypatch.setattr(
        server.guild, "add_member", lambda user, roles: add(user, roles=[role, *roles])
    )

    # simcord wants Manage Events for any event. For the bot's own, Discord wants Create Events.
    require = backend.require_permissions

    def as_discord_does(guild, user, channel, *names):
        require(guild, user, channel, *(n.replace("manage_events", "create_events") for n in names))

    monkeypatch.setattr(backend, "require_permissions", as_discord_does)
    await server.wait(0.5)
    assert server.env.bot.get_guild(guild).me.guild_permissions.value == asked
    return server


async def type_in(person, line, mentions):
    """Sends a command as Discord would read it. `mentions` has what each @name stands for."""
    (name,) = [each for each in SLASH if f"{line} ".startswith(f"/{each} ")]
    kinds = {each.display_name: each.type.name for each in SLASH[name].parameters}
    bare, *named = re.split(rf" ({'|'.join(kinds)}):", line.removeprefix(f"/{name}"))
    typed = dict(zip(named[::2], named[1::2], strict=True))
    if bare:
        typed[next(iter(kinds))] = bare.strip()
    read = {"string": str, "integer": int, "boolean": {"True": True, "False": False}.__getitem__}
    options = {
        key: read.get(kinds[key], mentions.__getitem__)(value) for key, value in typed.items()
    }
    return await person.slash(name, **options)


class Recipe:
    def __init__(self, server, actions):
        self.server, self.left, self.mentions = server, list(actions), {}

    async def next(self, *people, on=None):
        """Each does the next action. A button is on the newest message that shows it to them."""
        action = self.left.pop(0)
        for person in people:
            if action.startswith("/"):
                answer = await type_in(person, action, self.mentions)
            else:
                seen = [*person.dms, *self.server.channel.history(viewer=person.member)]
                showing = [each for each in seen if action in labels(each)]
                assert showing, f"No message has the button {action}"
                answer = await person.press(action, on or max(showing, key=lambda each: each.id))
            await self.server.wait(0.5)
        return answer


def follows(heading):
    FOLLOWED.append(heading)
    return pytest.mark.parametrize("recipe", [heading], indirect=True)


@pytest.fixture
def recipe(server, request):
    recipe = Recipe(server, dict(RECIPES)[request.param])
    yield recipe
    assert recipe.left == []


def test_every_recipe_is_followed():
    assert sorted(heading for heading, _ in RECIPES) == sorted(FOLLOWED)


async def play_until(server, words, *people):
    """Each presses a button of their hand, if it has any, until the channel shows those words."""
    for _ in range(300):
        if any(words in text(each) for each in server.public):
            return latest(server, words)
        for nth, person in enumerate(people):
            buttons = [each for row in person.screen.components for each in row.children]
            moves = [b for b in buttons if b.custom_id and b.custom_id.startswith("move:")]
            if moves := [each.label for each in moves if not each.disabled]:
                await person.press(moves[nth % len(moves)], person.screen)
        await server.wait(4)
    raise AssertionError(f"The channel never said: {words}")


@follows("Play with friends")
async def test_a_table_with_friends(server, recipe):
    ann, bob = server.people("Ann", "Bob")
    await recipe.next(ann)
    await recipe.next(bob)
    await recipe.next(ann)
    assert all("Your hand" in text(each.dm) for each in (ann, bob))
    await recipe.next(bob)
    await recipe.next(ann)
    assert "**Ann** wins" in text(server.table)
    await play_until(server, "All hands are played", bob, ann)
    await recipe.next(ann)
    offered = ann.ephemerals[-1]
    await ann.press(labels(offered)[0], offered)
    await server.wait(1)
    assert "Start" in labels(server.table)


@follows("Challenge someone")
async def test_a_challenge(server, recipe):
    ann, bob = server.people("Ann", "Bob")
    recipe.mentions["@Bob"] = bob.member
    await recipe.next(ann)
    await recipe.next(bob)
    assert all("Your hand" in text(each.dm) for each in (ann, bob))


@pytest.mark.parametrize("puzzle", ["showdown", "castles", "number"])
@follows("Play the daily puzzle")
async def test_the_daily(server, recipe, puzzle):
    (ann,) = server.people("Ann")
    await server.fix_puzzle(puzzle)
    assert "1,100" in private(await recipe.next(ann))
    editor = await recipe.next(ann)
    if puzzle == "number":
        await ann.fill(editor, entry="7")
        recipe.left.remove("Send")
    else:
        await recipe.next(ann)
    assert {"Share", "Remind me"} <= set(labels(ann.ephemerals[-1]))
    await server.wait(6)
    assert "Ann" in text(server.table)


@follows("Play alone")
async def test_solo(server, recipe):
    (ann,) = server.people("Ann")
    await recipe.next(ann)
    assert "Rival 1" in private(await recipe.next(ann))
    assert server.public == []


@pytest.mark.slow
@follows("Host a game night")
async def test_a_game_night(server, recipe):
    people = host, *friends = server.people("Ann", "Bob", "Cy")
    await recipe.next(host)
    await recipe.next(*friends)
    await recipe.next(host)
    await server.wait(10)
    recap = await play_until(server, "Game night 1 is over", *people)
    assert "after 6 rounds" in text(recap)
    assert "Game night 2" in private(await recipe.next(host))


@follows("Play every Friday at eight")
async def test_a_weekly_night(server, recipe):
    mod, (ann, bob) = server.moderator(), server.people("Ann", "Bob")
    assert "London" in private(await recipe.next(mod))
    await recipe.next(mod)
    (event,) = await server.env.bot.get_guild(server.guild.id).fetch_scheduled_events()
    assert f"{event.start_time:%a %H:%M}" == "Fri 20:00"
    await recipe.next(ann, bob)
    await recipe.next(ann)
    (role,) = set(roles_of(server, ann)) - set(roles_of(server, bob))
    await until(server, "2026-01-02 19:51")
    assert any(f"<@&{role}>" in each.content for each in server.public)
    await until(server, "2026-01-02 20:00")
    assert "Check in" in labels(latest(server, "Hosted by"))


@pytest.mark.slow
@follows("Run a monthly competition with a prize")
async def test_a_season_with_a_prize(server, recipe):
    mod, people = organiser(server), server.people("Ann", "Bob", "Cy", "Dee")
    role = recipe.mentions["@Champion"] = server.guild.create_role("Champion")
    await recipe.next(mod)
    assert "A pizza" in text(server.table)
    await recipe.next(mod)
    assert "30 days" in private(await people[0].slash("daily", entry="7"))
    await until(server, "2026-01-31 12:00")
    await recipe.next(*people)
    for person in people:
        await person.press("Send as it is", person.ephemerals[-1])
    await until(server, "2026-02-01 00:01")
    await until(server, "2026-02-07 20:00")
    await recipe.next(*people)
    await server.wait(91)
    result = await play_until(server, "Season 1 is over", *people)
    await server.wait(2)
    (champion,) = [each for each in people if role.id in roles_of(server, each)]
    assert f"**{champion.user.global_name}** is the champion" in text(result)
    assert "A pizza" in private(await mod.slash("leaderboard", tab="season"))


@follows("Play one round with a crowd")
async def test_a_round(server, recipe):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await recipe.next(ann)
    form = await recipe.next(bob)
    await bob.fill(form, number="50")
    await recipe.next(ann, cy)
    await recipe.next(ann)
    rows = await rows_in(await recipe.next(ann))
    assert sorted(row["pick"] for row in rows) == ["22", "22", "50"]
    assert f"`{' '.join(rows[0])}`" in manual.prose("organisers")
    await recipe.next(ann)
    assert "Enter" in labels(server.table)


@follows("Deal with a cheat")
async def test_a_cheat(server, recipe):
    mod, people = server.moderator(), server.people("Ann", "Bob", "Cy", "Dee")
    ann, bob = people[:2]
    recipe.mentions["@Bob"] = bob.member
    await server.fix_puzzle("number")
    for pick, person in enumerate(people, 1):
        await person.slash("daily", entry=str(pick))
    await server.skip(DAY)
    await server.wait(2)
    assert "Bob" in private(await ann.slash("leaderboard", tab="season"))
    assert "Dailies" in private(await recipe.next(mod))
    await recipe.next(mod)
    assert "Bob" not in private(await ann.slash("leaderboard", tab="season"))
    assert "Second account" in text(bob.dm)
    await recipe.next(mod)
    assert "barred" in private(await bob.slash("play"))
    assert private(await recipe.next(mod)).count("Second account") == 2


@pytest.mark.slow
@follows("Ten minutes on real Discord")
async def test_the_checklist(server, recipe):
    ann, bob = server.people("Ann", "Bob")
    bob.close_dms()
    await recipe.next(ann)
    await recipe.next(ann)
    assert "Your hand" in text(ann.dm) and "Your hand" not in text(server.table)
    await recipe.next(ann)
    await server.wait(5)
    assert "Hand 1" in text(ann.dm) and "Your hand" in text(ann.dm) and ann.dm.attachments

    await recipe.next(bob)
    await recipe.next(ann)
    await server.wait(5)
    assert "Your hand" in text(bob.ephemerals[-1])
    await server.wait(38)
    assert any(bob.user.mention in each.content for each in server.public)
    await server.wait(20)
    assert "by default" in text(server.table)

    await server.restart()
    await recipe.next(ann, on=ann.screen)
    await bob.slash("bet", amount="10")
    await server.wait(5)
    assert "**Ann** wins" in text(server.table)
    deleted = server.table
    server.env.backend.delete_message(server.channel.id, deleted.id)
    await recipe.next(ann)
    await server.wait(2)
    assert server.table.id != deleted.id

    await recipe.next(ann)
    await recipe.next(ann)
    await server.wait(12)
    await recipe.next(ann, on=server.table)
    receipt = json.loads(await ann.ephemerals[-1].attachments[0].read())
    assert len(receipt["hands"]) == 5

    await recipe.next(ann)
    await recipe.next(bob)
    await recipe.next(ann)
    await server.wait(10)
    assert len(server.channel.threads) == 1
    assert all("Round 1" in text(each) for each in (ann.dm, bob.ephemerals[-1]))


async def test_a_role_that_the_link_does_not_let_the_bot_ping_is_explained(server):
    powers = discord.Permissions(manage_guild=True, mention_everyone=True)
    host = Person(server, "Ann", [server.guild.create_role("Mods", permissions=powers)])
    quiet = server.guild.create_role("Quiet")
    assert "cannot be pinged" in private(await host.slash("night start", when="in 2h", role=quiet))


ONE_LINERS = {
    "/play game:cave": "The cave",
    "/play where:here": "Play by DM",
    "/play game:duel options:ante=5 stack=50": "5 to 50",
    "/play game:poker bots:shark": "Practice",
    "/stats member:@Bob": "Bob",
    "/settings challenges:False": "Challenges are **off**",
    "/strategy game:poker": "Sealed poker",
    "/night start format:knockout": "nockout",
    "/season start final:sat 8pm finalists:4": "The top 4",
}
"""The commands with options that stand outside a recipe, and what each should show."""


def test_every_command_with_options_is_typed():
    named = {each for page in manual.USERS_PAGES for each in manual.actions_outside_recipes(page)}
    assert {each for each in named if re.match(r"/.*:\S", each)} == set(ONE_LINERS)


@pytest.mark.parametrize("line", ONE_LINERS)
async def test_a_command_with_options(server, line):
    mod, (bob,) = server.moderator(), server.people("Bob")
    await bob.slash("daily")
    await type_in(mod, line, {"@Bob": bob.member})
    await server.wait(1)
    shown = [each for each in (*server.public, *mod.ephemerals) if each.embeds]
    assert ONE_LINERS[line] in " ".join(f"{text(each)} {labels(each)}" for each in shown)


async def test_the_examples_of_times_and_numbers_are_understood(server):
    mod = server.moderator()
    commands = {
        "A time": ("/night start when:{}", "Game night"),
        "A length": ("/night start when:in 2h length:{}", "Game night"),
        "An amount": ("/admin settings starting:{}", "Settings"),
        "A zone": ("/admin settings timezone:{}", "Settings"),
    }
    for kind, (command, words) in commands.items():
        (row,) = re.findall(rf"\| {kind} \|.+", manual.source("organisers"))
        for typed in re.findall("`(.+?)`", row):
            answer = await type_in(mod, command.format(typed), {})
            assert words.lower() in private(answer).lower(), typed
            if "night" in command:
                await server.wait(1)
                await mod.run_night("Cancel the night")
