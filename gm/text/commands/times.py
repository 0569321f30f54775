"""Reads the times that people write: lengths, moments and weekly deadlines. What cannot be read is None."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
LONGEST = timedelta(days=366)
YEARS = range(1970, 3000)

_UNITS = {"w": timedelta(weeks=1), "d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1)}
_SPELT = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "ten": 10}
_LENGTH = re.compile(
    rf"(\d{{1,6}}|(?:{'|'.join(_SPELT)})\b)\s*"
    r"(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?)(?![a-z])[\s,]*"
)
_REPEATED = re.compile(r"days\b|\b(?:every|daily)\b", re.IGNORECASE)
_CLOCK = re.compile(r"\b(?:(\d{1,2})(?:[:.](\d\d))?\s*([ap]m)|(\d{1,2}):(\d\d))\b")
_FILLERS = {"at", "and", "on", "every", "of", "the"}


@dataclass(frozen=True)
class Weekly:
    """A time on the wall clock, on some days of each week (Monday is 0)."""

    days: frozenset[int]
    at: time

    def after(self, moment: datetime, zone: ZoneInfo) -> datetime:
        today = moment.astimezone(zone).date()
        dates = (today + timedelta(days=ahead) for ahead in range(9))
        times = (datetime.combine(day, self.at, zone).astimezone(UTC) for day in dates if day.weekday() in self.days)
        return next(candidate for candidate in times if candidate > moment)


def later(moment: datetime, length: timedelta, zone: ZoneInfo) -> datetime:
    """Whole days keep the time on the wall clock across a clock change; hours are just hours."""
    whole_days = not length % timedelta(days=1)
    return (moment.astimezone(zone if whole_days else UTC) + length).astimezone(UTC)


def read_zone(text: str) -> ZoneInfo | None:
    name = _zones().get(text.strip().lower())
    return ZoneInfo(name) if name else None


@cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    return {name.lower().rpartition("/")[2]: name for name in names} | {name.lower(): name for name in names}


def read_length(text: str) -> timedelta | None:
    """`2 days`, `36h`, `1 day 12 hours`."""
    text = text.strip().lower()
    if _LENGTH.sub("", text):
        return None
    parts = (_UNITS[unit[0]] * (_SPELT.get(count) or int(count)) for count, unit in _LENGTH.findall(text))
    length = sum(parts, timedelta())
    return length if timedelta() < length <= LONGEST else None


def read_weekly(text: str) -> tuple[Weekly, ZoneInfo | None] | None:
    """`Fridays 18:00, Europe/London`, `Mon and Thu 6pm`, `daily 20:00`."""
    at, zone, words = _clock_zone_and_words(text)
    if at is None or not words:
        return None
    if words in (["daily"], ["day"], ["weekdays"]):
        return Weekly(frozenset(range(5 if words == ["weekdays"] else 7)), at), zone
    days = [_weekday(word) for word in words]
    return None if None in days else (Weekly(frozenset(day for day in days if day is not None), at), zone)


def is_repeated(text: str) -> bool:
    """`Fridays 18:00` is a time in every week; `Friday 18:00` may be just the next."""
    weekly = read_weekly(text)
    return weekly is not None and (len(weekly[0].days) > 1 or bool(_REPEATED.search(text)))


def read_moment(text: str, now: datetime, zone: ZoneInfo, default: time | None = None) -> datetime | None:
    """ISO 8601, `2027-03-05 18:00`, `5 March 18:00 London` or `Friday 6pm`. A bare day takes `default`, else 23:59."""
    moment = _moment(text, now, zone, default)
    return moment if moment and moment.year in YEARS else None


def _moment(text: str, now: datetime, zone: ZoneInfo, default: time | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
        if moment.tzinfo or "T" in text.upper() or text.count(":") == 2:
            return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    at, named, words = _clock_zone_and_words(text)
    zone, at = named or zone, at or default or time(23, 59)
    if len(words) == 1 and (weekday := _weekday(words[0])) is not None:
        return Weekly(frozenset({weekday}), at).after(now, zone)
    try:
        day = _date([word for word in words if _weekday(word) is None], now.astimezone(zone).date())
        return datetime.combine(day, at, zone).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def read_period(text: str, now: datetime, zone: ZoneInfo) -> tuple[datetime, datetime] | None:
    """What is still to come of `5 March to 12 March`, `until Friday` or `10 days`."""
    text = re.sub(r"^(?:from|for)\s+", "", text.strip().lower())
    if length := read_length(text):
        return now, now + length
    between = r"(?:^|\s)(?:to|until|till|through|-|–)\s|\s*\.\.\s*|(?<=[\dz])\s+(?=\d{4}-)"
    *first, last = re.split(between, text, maxsplit=1)
    since = read_moment(first[0], now, zone, time()) if first and first[0] else now
    until = since and read_moment(last, since, zone)
    return (max(since, now), until) if since and until and until > max(since, now) else None


def _clock_zone_and_words(text: str) -> tuple[time | None, ZoneInfo | None, list[str]]:
    text, at = text.lower(), None
    if clock := _CLOCK.search(text):
        hour, minute = int(clock[1] or clock[4]), int(clock[2] or clock[5] or 0)
        if clock[3] and hour <= 12:
            hour = hour % 12 + 12 * (clock[3] == "pm")
        if hour < 24 and minute < 60:
            text, at = text.replace(clock[0], " ", 1), time(hour, minute)
    words = [word for word in re.split(r"[\s,()]+", text) if word and word not in _FILLERS]
    zone = read_zone(words[-1]) if len(words) > 1 and words[-1][0].isalpha() else None
    return at, zone, words[:-1] if zone else words


def _weekday(word: str) -> int | None:
    stem = word.removesuffix("s")
    return next((number for number, day in enumerate(DAYS) if len(stem) >= 3 and day.startswith(stem)), None)


def _date(words: list[str], today: date) -> date:
    if words in (["today"], ["tomorrow"]):
        return today + timedelta(days=words == ["tomorrow"])
    if len(words) == 1:
        return date.fromisoformat(words[0])
    day, month, *year = words if words[:1] and words[0][0].isdigit() else [*words[1::-1], *words[2:]]
    number, month_number = int(day.rstrip("stndrh")), MONTHS.index(month[:3]) + 1
    if year:
        return date(int(" ".join(year)), month_number, number)
    return date(today.year + ((month_number, number) < (today.month, today.day)), month_number, number)
