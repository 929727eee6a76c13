from peerlight.courses.editions import editions_of, numbered

__all__ = ["editions_of", "numbered"]
