"""The standalone site. A wheel ships this package as `peerlight_site`, so its own imports are relative."""
