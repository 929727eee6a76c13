"""Why a question is skipped or changed, worded for teachers."""

from peerlight.formats.wording import gettext_noop


class Unusable(Exception):
    """Raised while one question is read. The rest of the file is unharmed."""

    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason, self.detail = reason, detail


OTHER_TYPE = gettext_noop("It is not a multiple-choice or true/false question.")
SELECT_ALL = gettext_noop("It is a select-all-that-apply question, and students here pick one choice.")
SEVERAL_CORRECT = gettext_noop("Several choices get full marks, so it may be a select-all-that-apply question.")
SEVERAL_PARTS = gettext_noop("It has several parts to answer.")
GENERATED = gettext_noop("Its values are drawn at random for each student.")
NO_STEM = gettext_noop("It has no question text.")
TOO_FEW_CHOICES = gettext_noop("It has fewer than two choices.")
TOO_MANY_CHOICES = gettext_noop("It has more than 26 choices.")
EMPTY_KEY = gettext_noop("Its correct choice is empty.")
UNKNOWN_KEY = gettext_noop("Its answer is not one of its choices.")
AMBIGUOUS_KEY = gettext_noop("Its answer could mean either of two choices. Give the letter.")
UNCLEAR_KEY = gettext_noop("Its marking rules do not say which choice is correct.")
NO_ANSWER_LINE = gettext_noop("It has no ANSWER line.")
LETTERS_OUT_OF_ORDER = gettext_noop("Two of its choices have the same letter.")
BRACES = gettext_noop("Its braces do not match. A question cannot hold an empty line.")
TWO_ANSWER_BLOCKS = gettext_noop("It has two sets of answers. Put an empty line between questions.")
BAD_NUMBER = gettext_noop("A number in it cannot be read.")
BAD_BLOOM = gettext_noop("Its Bloom level is not a number from 1 to 6.")
TOO_LONG = gettext_noop("Its text is over the limit of 50,000 characters.")
UNREADABLE = gettext_noop("It cannot be read.")
NOT_IN_FILE = gettext_noop("The file refers to it but does not hold it.")

IMAGE_MISSING = gettext_noop("An image is not in the file, or cannot be shown. Its place is marked in the text.")
IMAGE_ELSEWHERE = gettext_noop("An image is on another site, so it became a link.")
IMAGE_UNDESCRIBED = gettext_noop("An image has no description for students who cannot see it.")
MEDIA_LEFT_OUT = gettext_noop("A sound, video, drawing or attached file was left out.")
PARTIAL_CREDIT = gettext_noop("Partial credit was dropped: only the best choice counts as correct.")
EMPTY_CHOICE = gettext_noop("An empty choice was dropped.")
SAME_CHOICES = gettext_noop("Two choices have the same text.")
NO_KEY = gettext_noop("No choice is marked correct, so it is an opinion question.")
HINTS_LEFT_OUT = gettext_noop("Its hints were left out.")
STRAY_SAMPLE = gettext_noop("A sample explanation belongs to no choice, and was left out.")
