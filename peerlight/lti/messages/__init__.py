"""What an LMS and Peerlight say to each other: names, claims, roles, and the keys that we sign with."""
