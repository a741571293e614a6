"""Each catalogue is whole, matches the code, and can be filled in."""

import re
from string import Formatter

import pytest

from bot.screens.core.catalogues import CATALOGUES
from tests.languages import catalogues
from tests.languages.catalogues import forms

UPDATE = "Run `python -m tests.languages.catalogues`, and translate what it leaves empty."


@pytest.fixture(scope="module", params=CATALOGUES)
def entries(request):
    return [each for each in catalogues.read(CATALOGUES[request.param]) if each.id]


def placeholders(text):
    return {(name, form) for _, name, form, _ in Formatter().parse(text) if name is not None}


def misfits(english, translated):
    """A form for one count may leave `n` out, as in "a hand". Every other value must be kept."""
    known = set().union(*map(placeholders, english))
    needed = {each for each in placeholders(english[-1]) if each[0] != "n" or len(english) == 1}
    return [
        each
        for each in translated
        if not needed <= placeholders(each) <= known
        or each.count("**") % 2 != english[-1].count("**") % 2
        or commands_in(each) != commands_in(english[-1])
    ]


def commands_in(text):
    return set(re.findall(r"`(/[a-z]+(?: [a-z-]+)?)[` ]", text))


def test_spanish_and_portuguese_are_shipped():
    assert {"es", "pt-BR"} <= set(CATALOGUES)


@pytest.mark.parametrize("code", CATALOGUES)
def test_it_has_the_codes_phrases_and_no_others(code):
    have = {(each.context, each.id) for each in catalogues.read(CATALOGUES[code])}
    assert have == {(each.context, each.id) for each in catalogues.template()}, UPDATE


def test_every_entry_is_translated(entries):
    assert catalogues.untranslated(entries) == []


def test_placeholders_bold_and_commands_are_kept(entries):
    assert [bad for each in entries for bad in misfits(forms(each.id), forms(each.string))] == []


@pytest.mark.parametrize(
    "wrong",
    [
        "**{nombre}** {chips:,} `/bet`",
        "**{name}** {chips} `/bet`",
        "**{name}** `/bet`",
        "**{name} {chips:,} `/bet`",
        "**{name}** {chips:,} `/apostar`",
    ],
)
def test_a_wrong_translation_is_found(wrong):
    english = "**{name}** {chips:,} `/bet`"
    assert misfits([english], [english, wrong]) == [wrong]


def test_descriptions_fit_discords_limit(entries):
    described = set(catalogues.descriptions())
    assert [
        each.string for each in entries if each.id in described and len(each.string) > 100
    ] == []


@pytest.mark.parametrize("context", ["typed", "typed time"])
def test_a_typed_word_has_one_meaning(entries, context):
    lists = [each.string for each in entries if each.context == context]
    words = [word.strip() for each in lists for word in each.split(",")]
    assert sorted(words) == sorted(set(words))
