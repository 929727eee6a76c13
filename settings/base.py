"""Settings of the standalone site, all from the environment. docs/operating.md lists the variables."""

SECRET_KEY = "x"
INSTALLED_APPS = ["tmpi_curation", "highlights"]
