"""The REST API. Its views call the same services as the pages."""
