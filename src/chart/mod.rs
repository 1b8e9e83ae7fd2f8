//! Computed data to SVG, through plotters, for the build and the browser alike.
