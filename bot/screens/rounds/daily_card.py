"""The one message a day: yesterday's results, and today's buttons."""

from bot.screens import charts
from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Picture, Screen, Section
from bot.screens.rounds import daily_number, showdown_results
from bot.services.rounds.daily_card import Card

_MOST_RANKED = 5


def card_screen(card: Card) -> Screen:
    first, showdown, number = card
    sections: list[Section] = []
    looks: list[Button] = []
    picture = None
    if showdown and showdown.entrants:
        heading = words.dotted(say("The showdown"), words.entrants(showdown.entrants))
        sections += showdown_results.sections(showdown, heading, _MOST_RANKED)
        looks += showdown_results.buttons(showdown)
    if number and number.entrants:
        sections.append(Section(say("The daily number"), [daily_number.outcome(number)]))
        looks.append(
            Button(say("How close was I?"), actions.HOW_CLOSE(first.guild_id, number.round_id))
        )
        if number.entrants > 1:
            picture = Picture.of(charts.histogram_chart, number.counts, number.number)
    today = [
        Button(say("Today's showdown"), actions.SHOWDOWN(), "success"),
        Button(say("Today's number"), actions.OPEN_NUMBER_FORM(), "success"),
    ]
    return Screen(
        title=say("Results for {day}", day=words.day(first.date)),
        sections=sections,
        buttons=[today, looks],
        picture=picture,
    )
