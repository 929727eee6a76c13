"""Only for pdf/fractions.py, until it imports this from maths.linear."""

from peerlight.formats.maths.linear import SUPERSCRIPTS as SUPERSCRIPTS
