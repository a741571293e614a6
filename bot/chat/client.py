"""The Discord client: joins the commands, the router, delivery and the sweeper."""

import asyncio
import logging
from functools import partial

import discord

from bot.chat.api import application, internals, permissions, sightings
from bot.chat.api.courier import Courier
from bot.chat.api.refusals import LostAnswers
from bot.chat.api.throttle import before_counted_requests, global_throttle, wait_to_log_in
from bot.chat.api.token_session import TokenSession
from bot.chat.commands import COMMANDS
from bot.chat.commands.tree import Tree
from bot.chat.delivery import repairs
from bot.chat.delivery.bulletins import Bulletins
from bot.chat.delivery.illustrator import Illustrator
from bot.chat.delivery.painter import Painter
from bot.chat.delivery.redraw import Planner, Redraws
from bot.chat.delivery.strain import Strain
from bot.chat.delivery.sweeper import Sweeper
from bot.chat.delivery.tables import Tables
from bot.chat.delivery.tasks import Tasks
from bot.chat.interactions import controls, typed
from bot.chat.interactions.app import App, Interaction
from bot.chat.interactions.flood import FloodGuard
from bot.chat.interactions.relay import Relay
from bot.chat.interactions.request import Request
from bot.services.admin import welcome
from bot.services.core.roster import Sighting
from bot.services.core.runner import Runner
from bot.services.core.shards import DM_SHARD
from bot.services.posts.messages import Source
from bot.services.privacy import retention

log = logging.getLogger(__name__)

LAST_REQUEST_SECONDS, FINISH_SECONDS = 0.75, 2


class Nashville(App):
    def __init__(self, runner: Runner) -> None:
        throttle, shards = global_throttle(runner), runner.shards
        super().__init__(
            shard_count=shards.count,
            shard_ids=sorted(shards.ids),
            http_trace=internals.with_prompt_replies(before_counted_requests(throttle)),
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.runner = runner
        self.token_session = TokenSession(self.http.user_agent)
        self.flood_guard = FloodGuard()
        self._online: set[int] = set()
        self._invited_back: set[int] = set()
        self._guilds_when_cut_off: dict[int, list[discord.Guild]] = {}
        self.tasks = Tasks(runner.clock)
        self.courier = Courier(self, runner, throttle)
        self.lost_answers = LostAnswers(runner.clock)
        self.strain = Strain(runner.clock, throttle)
        self.relay = Relay(self, runner, self.tasks, controls.table_named_by)
        illustrator = Illustrator(self.courier.gallery, self.tasks, self.strain)
        painter = Painter(runner, self.courier, illustrator, self.strain)
        self.tables, bulletins = Tables(runner, painter), Bulletins(runner, self.courier)
        planners: dict[Source, Planner] = {
            Source.TABLE: self.tables.plan,
            Source.BULLETIN: bulletins.plan,
        }
        redraws = Redraws(runner, self.tasks, painter, self.strain, planners)
        self.sweeper = Sweeper(runner, self.courier, redraws, self.tables, self.tasks, self.strain)
        runner.on_change, runner.roster.look_up = redraws.wake, self._look_up
        self.tree = Tree(self)
        for command in COMMANDS:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        if about := self.application:
            settings = about.interactions_endpoint_url, about.bot_require_code_grant
            for fault in application.faults(*settings):
                log.warning("The application is set so that %s", fault)
        if DM_SHARD in self.runner.shards.ids:  # One process does it for all.
            await self.tree.register()

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        if self.runner.shards.is_all:
            await super().before_identify_hook(shard_id, initial=initial)
        else:
            await wait_to_log_in(self.runner)

    async def on_shard_connect(self, shard: int) -> None:
        self._online.add(shard)
        # A new login replaces each server that it lists. discord.py would keep the others for good.
        for guild in self._guilds_when_cut_off.pop(shard, ()):
            if self.get_guild(guild.id) is guild:
                internals.forget_guild(self, guild)
                self.dispatch("guild_remove", guild)
        try:
            # Before any sweep, which could delete a server that invited us back while we were down.
            self._invited_back |= await self.runner.transact(retention.present, self._guild_ids())
        finally:
            if shard in self._online:
                self.sweeper.connected(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self._online.add(shard)
        self._guilds_when_cut_off.pop(shard, None)
        self.sweeper.connected(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        self._online.discard(shard)
        self._guilds_when_cut_off[shard] = [each for each in self.guilds if each.shard_id == shard]
        self.sweeper.disconnected(shard)

    @property
    def is_connected(self) -> bool:
        """Whether every shard is online. `is_ready` alone stays true through a disconnection."""
        return self.is_ready() and self._online == self.runner.shards.ids

    async def on_ready(self) -> None:
        days = self.runner.config.privacy.retention_days
        await self.runner.transact(retention.reconcile, self._guild_ids(), days, self.runner.shards)
        self.tasks.start("Welcoming servers", self._welcome_latecomers)
        self.tasks.start("Checking channels", partial(repairs.check_all, self, self.runner))
        self.tasks.start("Loading languages", partial(asyncio.to_thread, typed.prepare))

    async def _welcome_latecomers(self) -> None:
        """Greets the servers that invited the bot while it was off."""
        strangers = await self.runner.read(welcome.strangers_among, self._guild_ids())
        for guild in filter(None, map(self.get_guild, strangers | self._invited_back)):
            await self.on_guild_join(guild)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        channel_ids = permissions.usable_channels(guild)
        was_away = guild.id in self._invited_back
        about = guild.id, guild.name, channel_ids, was_away, guild.preferred_locale.value
        await self.runner.transact(welcome.joined, *about)
        self._invited_back.discard(guild.id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if self.is_ready():  # Until then, `on_ready` will see to them all at once.
            await self.runner.transact(retention.present, [guild.id])

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        days = self.runner.config.privacy.retention_days
        await self.runner.transact(retention.removed, guild.id, days)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await repairs.channel_gone(self.runner, channel.guild, channel.id, channel)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        if guild := self.get_guild(event.guild_id):
            await repairs.channel_gone(self.runner, guild, event.thread_id, event.thread)

    async def on_thread_remove(self, thread: discord.Thread) -> None:
        """discord.py would keep a private thread that the bot was put out of, as if in reach."""
        if thread.is_private():
            internals.forget_thread(thread)

    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await repairs.role_gone(self.runner, role.guild, role.id)

    async def on_guild_channel_update(self, _: object, channel: discord.abc.GuildChannel) -> None:
        await repairs.permissions_changed(self.runner, channel.guild.id)

    async def on_guild_role_update(self, _: object, role: discord.Role) -> None:
        await repairs.permissions_changed(self.runner, role.guild.id)

    async def on_member_update(self, _: object, me: discord.Member) -> None:
        """Without a privileged intent, Discord tells only of the bot's own changes."""
        await repairs.permissions_changed(self.runner, me.guild.id)

    async def _look_up(self, guild_id: int, user: str) -> Sighting | None:
        self.tasks.adopt_current()
        return await sightings.look_up(self, self.runner, guild_id, user)

    def _guild_ids(self) -> set[int]:
        """The servers that have the bot, including any that are in an outage or still loading."""
        return {guild.id for guild in self.guilds}

    async def on_interaction(self, interaction: Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type in (kinds.component, kinds.modal_submit):
            await Request(interaction).handle(controls.route)
            if interaction.message and interaction.guild_id and not self.tasks.finishing:
                await repairs.remove_if_stray(self.runner, interaction.message)

    async def close(self) -> None:
        self._online.clear()
        self.sweeper.stop()
        # A post that is still on its way at the end could not be stored, so the last starts early.
        asyncio.get_running_loop().call_later(LAST_REQUEST_SECONDS, self.strain.throttle.shut)
        await self.tasks.finish(FINISH_SECONDS)
        await super().close()
