"""Many questions at once: searching, sharing, importing, exporting and picking them for an assignment."""
