"""A member's balance, and the offer of a rebuy."""

from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Screen, Tone
from bot.services.core.transaction import moment
from bot.services.people.wallets import PRACTISE, Wallet


def wallet_screen(wallet: Wallet) -> Screen:
    lines = [
        say(
            "You have **{balance:,}** chips in {server}.",
            balance=wallet.balance,
            server=words.plain(wallet.guild_name),
        )
    ]
    if wallet.in_play:
        lines.append(
            say("Another {in_play:,} are held for the hand in play.", in_play=wallet.in_play)
        )
    if wallet.rebuy:
        lines.append(say("You are low on chips: **Rebuy** tops you up for free."))
    if wallet.rebuys_back_at:
        more = moment(wallet.rebuys_back_at, "t")
        lines.append(
            words.spaced(
                say("You have had today's rebuys. There are more at {time}.", time=more),
                say(PRACTISE),
            )
        )
    if wallet.daily_ready:
        lines.append(say("Today's `/daily` chips are waiting."))
    elif wallet.daily_is_on:
        soon, hour = moment(wallet.next_day), moment(wallet.next_day, "t")
        lines.append(
            say("Your next `/daily` chips are ready {soon}, at {hour}.", soon=soon, hour=hour)
        )
    return Screen(
        title=say("{just_added:,} chips added", just_added=wallet.just_added)
        if wallet.just_added
        else say("Your balance"),
        lines=lines,
        footer=say("Chips have no cash value."),
        buttons=rebuy_buttons(wallet),
        tone=Tone.GOOD if wallet.just_added else Tone.CALM,
    )


def rebuy_buttons(wallet: Wallet) -> list[list[Button]]:
    return (
        [[Button(say("Rebuy"), actions.REBUY(wallet.guild_id), "success")]] if wallet.rebuy else []
    )
