"""The seven powers and what they start with."""

NEUTRAL = "NEUTRAL"

STARTING_UNITS = {
    "AUSTRIA": ("A BUD", "F TRI", "A VIE"),
    "ENGLAND": ("F EDI", "F LON", "A LVP"),
    "FRANCE": ("F BRE", "A MAR", "A PAR"),
    "GERMANY": ("A BER", "F KIE", "A MUN"),
    "ITALY": ("F NAP", "A ROM", "A VEN"),
    "RUSSIA": ("A MOS", "F SEV", "F STP/SC", "A WAR"),
    "TURKEY": ("F ANK", "A CON", "A SMY"),
}
POWERS = tuple(STARTING_UNITS)
HOMES = {power: tuple(unit[2:5] for unit in units) for power, units in STARTING_UNITS.items()}
ADJECTIVES = dict(
    zip(POWERS, ("Austrian", "English", "French", "German", "Italian", "Russian", "Turkish"), strict=True)
) | {NEUTRAL: "neutral"}
