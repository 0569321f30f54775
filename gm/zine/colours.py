"""Each power's colour, on the map and beside its name: after Okabe and Ito's set for colour-blind readers."""

COLOURS = {
    "AUSTRIA": "#d55400",
    "ENGLAND": "#2034a8",
    "FRANCE": "#4aa8f5",
    "GERMANY": "#332a33",
    "ITALY": "#007a53",
    "RUSSIA": "#ed9fd6",
    "TURKEY": "#f2e224",
    "NEUTRAL": "#a9aa93",
}
