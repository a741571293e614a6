"""What each button and form does. A screen calls an action for an id, which chat routes back."""

from dataclasses import dataclass
from typing import Generic, TypeVarTuple

from bot.services.records.leaderboards import Tab

Arguments = TypeVarTuple("Arguments")
LONGEST_ID = 100


@dataclass(frozen=True)
class Action(Generic[*Arguments]):
    name: str

    def __call__(self, *arguments: *Arguments) -> str:
        """Makes an id. Whoever sees its message can read it. Only its end may hold a colon."""
        return ":".join([self.name, *map(str, arguments)])


# A table's. The first number is the table, and a move has its hand and step after that.
PLAY = Action[str]("play")
OPEN_TABLE = Action[str, int, int, int, int, str, str]("open")
LEAVE_AND_DO = Action[int, str]("anyway")
JOIN = Action[int, int]("join")
COME_BACK = Action[int, int]("back")
REBUY_AND_RETURN = Action[int]("return")
LEAVE = Action[int]("leave")
LEAVE_NOW = Action[int]("leave-now")
START = Action[int]("start")
SET_PLACE = Action[int, int]("place")
FAIR_DEAL = Action[int]("fair")
SHOW_BLUFF = Action[int, int]("bluff")
ACCEPT = Action[int]("accept")
DECLINE = Action[int]("decline")
TABLE_RULES = Action[int]("rules")
OPEN_SETTINGS = Action[int]("settings")
CHANGE_TERMS = Action[int, str]("terms")
REMATCH = Action[int]("rematch")
NEXT_GAME = Action[int]("next-game")
MOVE_ON = Action[int, str]("move-on")
TABLE_MENU = Action[int]("menu")
HOST_TABLE = Action[int]("host")
END_TABLE = Action[int, int]("end")
OPEN_KICK_FORM = Action[int]("kick-form")
KICK = Action[int]("kick")
MY_HAND = Action[int]("hand")
SEAT_HERE = Action[int]("seat-here")
MOVE = Action[int, int, int, str]("move")
OPEN_MOVE_FORM = Action[int, int, int]("form")
EDIT_MOVE = Action[int, int, int, str]("draft")
TYPE_DRAFT = Action[int, int, int, str]("draft-form")
TYPED_MOVE = Action[int, int, int]("typed")

# Events.
HOLD_A_NIGHT = Action[()]("night-now")
JOIN_NIGHT = Action[int]("night-join")
CHECK_IN = Action[int]("check-in")
LEAVE_NIGHT = Action[int]("night-leave")
LEAVE_KNOCKOUT = Action[int]("knockout-leave")
NIGHT_ORDER = Action[int, str]("night-order")
NIGHT_MENU = Action[int]("night-host")
OPEN_NIGHT_TIME = Action[int, int]("night-time")
MOVE_NIGHT = Action[int, int]("night-move")
NIGHT_SEAT = Action[int]("night-seat")
MATCH_SEAT = Action[()]("seat")
NOTIFY_ME = Action[int]("notify-me")
KEEP_REPEATING = Action[int]("night-repeat")
NIGHT_AGAIN = Action[int, int]("night-again")
NIGHT_PLACES = Action[int, int]("night-places")
NIGHT_DATA = Action[int, int]("night-data")

# The daily. An entry has its day, and a text is a draft or an entry.
DAILY = Action[()]("daily")
EDIT_DAILY = Action[int, str]("daily-draft")
OPEN_DAILY_FORM = Action[int, str]("daily-form")
TYPED_DAILY = Action[int]("daily-typed")
SEND_DAILY = Action[int, str]("daily-send")
SHARE_DAILY = Action[int]("daily-share")
REMIND_ME = Action[int]("daily-remind")

# Open rounds. A result has its server and its round.
OPEN_ROUND_FORM = Action[int]("round-form")
EDIT_ENTRY = Action[int, str]("round-draft")
TYPE_ENTRY_DRAFT = Action[int, str]("round-draft-form")
SEND_ENTRY = Action[int, str]("round-send")
TYPED_ROUND = Action[int]("round-typed")
REVEAL_ROUND = Action[int]("round-reveal")
MY_ROUND = Action[int, int]("round-result")
ROUND_AGAIN = Action[int]("round-again")
ROUND_DATA = Action[int, int]("round-data")

# Seasons.
SET_UP_SEASON = Action[int]("season-terms")
OPEN_FINAL_FORM = Action[int]("season-final")
END_SEASON = Action[int]("season-end")

# Chips, records and the moderators' log. The first number is the server.
REBUY = Action[int]("rebuy")
# A board has its address, and then which button it is, so that no two have one id.
BOARD = Action[int, Tab, str, str, int, int, str]("boards")
PROFILE = Action[int]("profile")
SHARE_PROFILE = Action[int]("profile-share")
HISTORY_PAGE = Action[int, int]("history")
LOG_PAGE = Action[int, int]("log")

# The coach.
REVIEW = Action[int, int]("coach")
REVIEW_ANOTHER = Action[int, int]("review")
CHART = Action[str, int, str, str]("chart")
CIRCUIT = Action[()]("lessons")
CIRCUIT_PAGE = Action[int]("circuit")
SOLO = Action[()]("solo")
LEARN = Action[str]("learn")

# The guide, and privacy.
HELP = Action[()]("help")
ORGANISING = Action[()]("organising")
ALL_GAMES = Action[()]("games")
ALL_COMMANDS = Action[()]("commands")
GAME_RULES = Action[str]("rules-of")
SET_DMS = Action[int]("dms")
SET_CHALLENGES = Action[int]("challenges")
SET_REMINDER = Action[int]("reminder")
PRIVACY = Action[()]("privacy")
MY_DATA = Action[()]("my-data")
ASK_TO_ERASE = Action[()]("ask-erase")
ERASE = Action[str]("erase")
