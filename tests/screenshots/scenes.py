"""Every scene, by name."""

from tests.screenshots import cave, competition, evening, events, personal, seasons, tables

SCENES = {
    scene.__name__: scene
    for each in (tables, cave, personal, events, evening, competition, seasons)
    for scene in each.SCENES
}
