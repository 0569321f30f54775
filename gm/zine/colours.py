"""Each power's colour, on the map and beside its name: Okabe and Ito's, which colour-blind readers can tell apart."""

COLOURS = {
    "AUSTRIA": "#d55e00",
    "ENGLAND": "#0072b2",
    "FRANCE": "#56b4e9",
    "GERMANY": "#3d3d3d",
    "ITALY": "#009e73",
    "RUSSIA": "#cc79a7",
    "TURKEY": "#f0e442",
    "NEUTRAL": "#ffffff",
}
