"""Pages of a list whose length is known."""

from math import ceil

PAGE_SIZE = 10


def nearest_page(wanted: int, entries: int, page_size: int) -> tuple[int, int]:
    """The page to show, counted from 0, and how many there are. An empty list has one."""
    pages = max(1, ceil(entries / page_size))
    return min(max(wanted, 0), pages - 1), pages
