"""The notebook workbench: small exploratory experiments, with sweeps, fits and a report."""
