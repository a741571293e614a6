"""A member's balance, and the offer of a rebuy."""

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Screen, Tone
from bot.services.core.transaction import moment
from bot.services.people.wallets import PRACTISE, Wallet


def wallet_screen(wallet: Wallet) -> Screen:
    lines = [f"You have **{wallet.balance:,}** chips in {words.plain(wallet.guild_name)}."]
    if wallet.in_play:
        lines.append(f"Another {wallet.in_play:,} are held for the hand in play.")
    if wallet.rebuy:
        lines.append("You are low on chips: **Rebuy** tops you up for free.")
    if wallet.rebuys_back_at:
        more = moment(wallet.rebuys_back_at, "t")
        lines.append(f"You have had today's rebuys. There are more at {more}. {PRACTISE}")
    if wallet.daily_ready:
        lines.append("Today's `/daily` chips are waiting.")
    elif wallet.daily_is_on:
        when = f"{moment(wallet.next_day)}, at {moment(wallet.next_day, 't')}"
        lines.append(f"Your next `/daily` is ready {when}.")
    return Screen(
        title=f"{wallet.just_added:,} chips added" if wallet.just_added else "Your balance",
        lines=lines,
        footer="Chips have no cash value.",
        buttons=rebuy_buttons(wallet),
        tone=Tone.GOOD if wallet.just_added else Tone.CALM,
    )


def rebuy_buttons(wallet: Wallet) -> list[list[Button]]:
    return [[Button("Rebuy", actions.REBUY(wallet.guild_id), "success")]] if wallet.rebuy else []
