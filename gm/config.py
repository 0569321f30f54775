"""The configuration file: where the mail comes from and goes to, and who runs the games."""

import difflib
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from gm.errors import GmError
from gm.mail.addresses import is_address


def _address(text: str) -> str:
    if not is_address(text):
        raise ValueError(f"{text!r} is not a plain mail address such as gm@example.org")
    return text.lower()


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone such as Europe/London") from None
    return name


Address = Annotated[str, AfterValidator(_address)]
Place = Annotated[Path, AfterValidator(_beside_the_file)]
Count = Annotated[int, Field(gt=0)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, validate_default=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(key.lower(), cls.model_fields, n=1)
                hint = f"did you mean {close[0]!r}?" if close else f"the keys here are {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown key {key!r}; {hint}")
        return given


class Server(Section):
    host: str = Field(min_length=1)
    port: int | None = Field(None, gt=0, lt=65_536)
    security: Literal["tls", "starttls", "none"] = "tls"
    ca_file: Place | None = None
    user: str | None = None
    password: SecretStr | None = None
    password_env: str | None = None
    password_command: str | None = None
    token_command: str | None = None
    timeout_seconds: Seconds = 30
    commands_run_in: Place = Path()

    @model_validator(mode="after")
    def _one_secret_for_a_user(self) -> Self:
        keys = ("password", "password_env", "password_command", "token_command")
        given = [key for key in keys if getattr(self, key) is not None]
        if self.user is None and given:
            raise ValueError(f"{given[0]} needs a user")
        if self.user is not None and len(given) != 1:
            raise ValueError(f"a user needs exactly one of {', '.join(keys)}")
        return self


class Polled(Section):
    poll_seconds: Seconds = 60


class Capped(Section):
    daily_cap: Count | None = None


class MaildirInbox(Polled):
    kind: Literal["maildir"] = "maildir"
    path: Place = Path("in")
    poll_seconds: Seconds = 2


class ImapInbox(Server, Polled):
    kind: Literal["imap"]
    user: str
    folder: str = "INBOX"


class MaildirOutbox(Capped):
    kind: Literal["maildir"] = "maildir"
    path: Place = Path("out")


class SmtpOutbox(Server, Capped):
    kind: Literal["smtp"]


class Limits(Section):
    answers_per_hour: Count = 60
    unsigned_answers_per_hour: Count = 15
    outage_minutes: Count = 90
    keep_mail_days: Count = 180


class Backups(Section):
    path: Place = Path("backups")
    keep: int = Field(7, ge=0)
    every_hours: Count = 24


class Config(Section):
    address: Address
    masters: tuple[Address, ...] = ()
    database: Place = Path("gm.db")
    zine: str = "The Dispatch"
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    templates: Place | None = None
    inbox: MaildirInbox | ImapInbox = Field(discriminator="kind")
    outbox: MaildirOutbox | SmtpOutbox = Field(discriminator="kind")
    limits: Limits
    backups: Backups

    @model_validator(mode="before")
    @classmethod
    def _sections_may_be_left_out(cls, given: dict[str, Any]) -> dict[str, Any]:
        maildir = {"kind": "maildir"}
        return {"inbox": maildir, "outbox": maildir, "limits": {}, "backups": {}, **given}


def locate(file: Path | None = None) -> Path:
    return file or Path(os.environ.get("GM_CONFIG") or "config.toml")


def load(file: Path | None = None) -> Config:
    """Read the given file, else the one that GM_CONFIG names, else ./config.toml."""
    file = locate(file)
    try:
        return parse(file.read_text(encoding="utf-8-sig"), file)
    except FileNotFoundError:
        raise GmError(f"there is no configuration at {file}: write one with `gm init`, or give --config") from None
    except OSError as error:
        raise GmError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise GmError(f"{file} is not UTF-8 text") from None


def parse(text: str, file: Path) -> Config:
    """Understand `text` as the contents of `file`."""
    try:
        return Config.model_validate(tomllib.loads(text), context={"folder": file.absolute().parent})
    except tomllib.TOMLDecodeError as error:
        raise GmError(f"{file} is not valid TOML: {error}") from None
    except ValidationError as error:
        raise GmError(f"{file}: {_explain(error)}") from None


def _explain(error: ValidationError) -> str:
    """The first fault, by its key. Values are left out, as one may be a password."""
    fault = error.errors()[0]
    key = ".".join(str(part) for part in fault["loc"] if part not in ("maildir", "imap", "smtp"))
    match fault["type"]:
        case "missing":
            return f"{key} is missing"
        case "union_tag_not_found":
            return f"{key}.kind is missing"
        case "union_tag_invalid":
            return f"{key}.kind must be one of {fault['ctx']['expected_tags']}"
        case "tuple_type":
            return f'{key} must be a list, as in {key} = ["boss@example.org"]'
    reason = re.sub(r"^Value error, ", "", fault["msg"]).replace("Input should", "must")
    return f"{key}: {reason}" if key else reason
