"""What a student can see, until when they may work on it, and when they may learn its key."""
