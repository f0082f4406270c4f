"""Between calendar days in a study's time zone and microseconds since 1970."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def to_moment(when: datetime) -> int:
    return (when - _EPOCH) // timedelta(microseconds=1)


def to_datetime(moment: int) -> datetime:
    return _EPOCH + timedelta(microseconds=moment)


def midnight(day: date, zone: str) -> int:
    return to_moment(datetime.combine(day, time(), ZoneInfo(zone)))


def day_of(moment: int, zone: str) -> date:
    return to_datetime(moment).astimezone(ZoneInfo(zone)).date()


def midnight_after(moment: int, zone: str) -> int:
    return midnight(day_of(moment, zone) + timedelta(days=1), zone)
