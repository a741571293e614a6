"""Draws the bot's screens with simcord's imitation of Discord.

`python -m tests.screenshots DIR [SCENE...]` needs `simcord[screenshot]`, and Chromium on the PATH.
"""
