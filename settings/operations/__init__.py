"""Running the standalone site: processes, health, limits, logs and backups."""
