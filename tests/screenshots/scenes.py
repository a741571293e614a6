"""Every scene, by name."""

from tests.screenshots import (
    castles,
    cave,
    competition,
    evening,
    events,
    personal,
    seasons,
    sitting,
    tables,
)

SCENES = {
    scene.__name__: scene
    for each in (tables, castles, cave, personal, events, evening, competition, seasons, sitting)
    for scene in each.SCENES
}
