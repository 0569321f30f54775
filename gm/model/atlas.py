"""What never changes about the provinces: their names, which are sea, and how they lie in 1901."""

import json
from pathlib import Path

from gm.model.powers import HOMES

Ring = tuple[str, ...]
Rings = tuple[Ring, ...]

_BORDERS = json.loads(Path(__file__).with_name("borders.json").read_text(encoding="utf-8"))

SEAS: frozenset[str] = frozenset(_BORDERS["sea"])
IMPASSABLE: frozenset[str] = frozenset(_BORDERS["impassable"])
STRAITS: dict[str, list[str]] = _BORDERS["straits"]
COAST_NAMES: dict[str, dict[str, list[str]]] = _BORDERS["coast_names"]
RINGS: dict[str, Rings] = {province: tuple(map(tuple, rings)) for province, rings in _BORDERS["rings"].items()}

CENTRES = frozenset(
    {"BEL", "BUL", "DEN", "GRE", "HOL", "NWY", "POR", "RUM", "SER", "SPA", "SWE", "TUN"}.union(*HOMES.values())
)

# fmt: off
NAMES = {
    "ADR": "Adriatic Sea", "AEG": "Aegean Sea", "ALB": "Albania", "ANK": "Ankara", "APU": "Apulia", "ARM": "Armenia",
    "BAL": "Baltic Sea", "BAR": "Barents Sea", "BEL": "Belgium", "BER": "Berlin", "BLA": "Black Sea", "BOH": "Bohemia",
    "BOT": "Gulf of Bothnia", "BRE": "Brest", "BUD": "Budapest", "BUL": "Bulgaria", "BUR": "Burgundy", "CLY": "Clyde",
    "CON": "Constantinople", "DEN": "Denmark", "EAS": "Eastern Mediterranean", "EDI": "Edinburgh",
    "ENG": "English Channel", "FIN": "Finland", "GAL": "Galicia", "GAS": "Gascony", "GRE": "Greece",
    "HEL": "Helgoland Bight", "HOL": "Holland", "ION": "Ionian Sea", "IRE": "Ireland", "IRI": "Irish Sea",
    "KIE": "Kiel", "LON": "London", "LVN": "Livonia", "LVP": "Liverpool", "LYO": "Gulf of Lyon",
    "MAO": "Mid-Atlantic Ocean", "MAR": "Marseilles", "MOS": "Moscow", "MUN": "Munich", "NAF": "North Africa",
    "NAO": "North Atlantic Ocean", "NAP": "Naples", "NTH": "North Sea", "NWG": "Norwegian Sea", "NWY": "Norway",
    "OUT": "Outside", "PAR": "Paris", "PIC": "Picardy", "PIE": "Piedmont", "POR": "Portugal", "PRU": "Prussia",
    "ROM": "Rome", "RUH": "Ruhr", "RUM": "Rumania", "SER": "Serbia", "SEV": "Sevastopol", "SIL": "Silesia",
    "SKA": "Skagerrak", "SMY": "Smyrna", "SPA": "Spain", "STP": "St Petersburg", "SWE": "Sweden",
    "SWI": "Switzerland", "SYR": "Syria", "TRI": "Trieste", "TUN": "Tunis", "TUS": "Tuscany", "TYR": "Tyrolia",
    "TYS": "Tyrrhenian Sea", "UKR": "Ukraine", "VEN": "Venice", "VIE": "Vienna", "WAL": "Wales", "WAR": "Warsaw",
    "WES": "Western Mediterranean", "YOR": "Yorkshire",
}
# fmt: on
