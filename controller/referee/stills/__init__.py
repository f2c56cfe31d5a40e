"""Cuts the observations into stills: stretches of time in which what can be seen does not change."""
