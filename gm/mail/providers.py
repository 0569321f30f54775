"""The servers of the common mail providers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    imap: str
    smtp: str
    smtp_security: str = "tls"
    daily_cap: int | None = None
    oauth_only: bool = False
    domains: tuple[str, ...] = ()


PROVIDERS = {
    "gmail": Provider("imap.gmail.com", "smtp.gmail.com", daily_cap=450, domains=("gmail.com", "googlemail.com")),
    "microsoft": Provider(
        "outlook.office365.com", "smtp.office365.com", "starttls", oauth_only=True, domains=(".onmicrosoft.com",)
    ),
    "fastmail": Provider("imap.fastmail.com", "smtp.fastmail.com", domains=("fastmail.com", "fastmail.fm")),
}


def provider_of(address: str) -> str | None:
    """The provider, where the address alone shows it."""
    domain = address.lower().partition("@")[2]
    for name, provider in PROVIDERS.items():
        if any(domain == known or (known.startswith(".") and domain.endswith(known)) for known in provider.domains):
            return name
    return None
