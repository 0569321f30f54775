"""Each power's colour, on the map and beside its name: after Okabe and Ito's set for colour-blind readers."""

COLOURS = {
    "AUSTRIA": "#cf4a00",
    "ENGLAND": "#173f9e",
    "FRANCE": "#56b4e9",
    "GERMANY": "#33302e",
    "ITALY": "#008a63",
    "RUSSIA": "#e79ac6",
    "TURKEY": "#f5dc2e",
    "NEUTRAL": "#a39a88",
}
