"""What keeps a write safe: the course's lock, who made it, stale pages and repeated requests."""
