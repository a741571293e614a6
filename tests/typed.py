"""Text to try on a reader of what people type."""

from hypothesis import strategies as st

_NUMBERS = st.sampled_from(
    ["0", "00", "000", "1", "01", "8", "12", "24", "29", "30", "2027", "9" * 20]
)
_MARKS = st.sampled_from([*" " * 6, *".,:/-+;'·", "\xa0", "²", "٤", "½", "\ud800"])


def anything_like(words):
    """Any string at all, or more often a jumble of these words with numbers and punctuation."""
    word = st.sampled_from(words.split())
    piece = st.tuples(word | _NUMBERS, st.just("") | _MARKS).map("".join)
    jumble = st.lists(piece, min_size=1, max_size=5).map("".join)
    return st.one_of(jumble, jumble.map(str.upper), st.text())
