"""The one table of settings. The field `delay` is read from `PUBWATCH_DELAY`, and so on."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Literal, Self

from pubwatch.errors import InputError

Network = IPv4Network | IPv6Network
EVERY_NETWORK: tuple[Network, ...] = (ip_network("0.0.0.0/0"), ip_network("::/0"))

#: How far a site reaches, and its page budget. Each site has its own; these are the choices and the default.
ScopeName = Literal["page", "folder", "host"]
MAX_PAGES = 200


def _folder(text: str) -> Path:
    path = Path(text).expanduser().absolute()
    if path.exists() and not path.is_dir():
        raise ValueError(text)
    return path


def _existing_folder(text: str) -> Path:
    if not (path := _folder(text)).exists():
        raise ValueError(text)
    return path


def _seconds(text: str) -> float:
    if not 0 <= (seconds := float(text)) < math.inf:
        raise ValueError(text)
    return seconds


def _networks(text: str) -> tuple[Network, ...]:
    if text in ("0", "1"):
        return EVERY_NETWORK if text == "1" else ()
    return tuple(ip_network(word, strict=False) for word in text.replace(",", " ").split())


def _default_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "pubwatch"


def _read_as(read: Callable[[str], object], wanted: str) -> dict[str, object]:
    return {"read": read, "wanted": wanted}


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """What the operator chooses. docs/settings.md describes each field."""

    #: The data folder.
    home: Path = field(default_factory=_default_home, metadata=_read_as(_folder, "a folder"))
    #: Seconds between two requests to one host.
    delay: float = field(default=1.0, metadata=_read_as(_seconds, "a number of seconds, 0 or more"))
    #: The private networks that may be fetched from.
    allow_private: tuple[Network, ...] = field(
        default=(), metadata=_read_as(_networks, "0, 1 or a list of networks such as 10.0.0.0/8,192.168.1.5")
    )
    #: A folder of models to use in place of the shipped ones.
    models: Path | None = field(default=None, metadata=_read_as(_existing_folder, "a folder that exists"))

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        """The settings that the environment gives. An empty variable counts as unset."""
        values = {}
        for setting in fields(cls):
            variable = f"PUBWATCH_{setting.name.upper()}"
            if text := environment.get(variable, "").strip():
                try:
                    values[setting.name] = setting.metadata["read"](text)
                except (ValueError, OSError, RuntimeError):  # RuntimeError: "~nobody" has no home folder
                    raise InputError(f"{variable} must be {setting.metadata['wanted']}, not {text!r}.") from None
        return cls(**values)
