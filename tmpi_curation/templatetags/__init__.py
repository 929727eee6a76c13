"""Template filters for peer instruction's pages."""
