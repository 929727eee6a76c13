"""Only for pdf/fractions.py, until it imports this from maths.linear."""

import re

from peerlight.formats.maths.linear import SUPERSCRIPTS as SUPERSCRIPTS

ATOM = re.compile(r"[\w.′∞°]*|\([^()]*\)")
