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
AMBIGUOUS_KEY = gettext_noop("Its answer is one choice's letter and another's text. Write it as in “Choice B”.")
NUMBER_OR_TEXT = gettext_noop("Its answer could be a choice's text or a choice's number. Give the letter.")
ZERO_OR_ONE = gettext_noop("Its answer is a number, and the choices could count from 0 or from 1. Give the letter.")
KEYS_DISAGREE = gettext_noop("It is given two different answers.")
NUMBER_SHARED = gettext_noop("Another question has the same number, so the list of answers could mean either.")
KEY_BY_LOOKS = gettext_noop(
    "One choice is bold, underlined or highlighted, but none is said to be correct. Put a star before its letter."
)
UNCLEAR_KEY = gettext_noop("Its marking rules do not say which choice is correct.")
NO_ANSWER_LINE = gettext_noop("No choice is starred, and it has no answer line such as “ANSWER: B”.")
LETTERS_OUT_OF_ORDER = gettext_noop("Two of its choices have the same letter.")
BRACES = gettext_noop("Its braces do not match. A question cannot hold an empty line.")
TWO_ANSWER_BLOCKS = gettext_noop("It has two sets of answers. Put an empty line between questions.")
NO_CHOICES = gettext_noop("It has no lettered choices, such as “A.” and “B.”, and its answer is not true or false.")
NO_ANSWER_BLOCK = gettext_noop("It has no answers between braces, so it is only a description.")
UNESCAPED_SIGN = gettext_noop("An “=” inside a text starts another correct choice. Write it as “\\=”.")
NO_TYPE = gettext_noop("Its row does not start with a type, such as MC or TF.")
NO_VERDICT = gettext_noop("A choice is not followed by “correct” or “incorrect”.")
UNQUOTED_SEPARATOR = gettext_noop("A choice runs over into the next cell. Put quotes around a text that holds a comma.")
CELL_ERROR = gettext_noop("A cell shows an error. Type an apostrophe before a text that starts with =, + or -.")
MADE_BY_PROGRAM = gettext_noop("It is a program that writes questions. Import the QTI file that text2qti makes.")
BAD_NUMBER = gettext_noop("A number in it cannot be read.")
BAD_BLOOM = gettext_noop("Its Bloom level is not a number from 1 to 6.")
TOO_LONG = gettext_noop("Its text is over the limit of 50,000 characters.")
UNREADABLE = gettext_noop("It cannot be read.")
NOT_IN_FILE = gettext_noop("The file refers to it but does not hold it.")

IMAGE_TOO_LARGE = gettext_noop("An image is over the limit for its size. Its place is marked in the text.")
IMAGE_MISSING = gettext_noop("An image is not in the file, or cannot be shown. Its place is marked in the text.")
IMAGE_ELSEWHERE = gettext_noop("An image is on another site, so it became a link.")
IMAGE_UNDESCRIBED = gettext_noop("An image has no description for students who cannot see it.")
MEDIA_LEFT_OUT = gettext_noop("A sound, video, drawing or attached file was left out.")
PARTIAL_CREDIT = gettext_noop("Partial credit was dropped: only the best choice counts as correct.")
EMPTY_CHOICE = gettext_noop("An empty choice was dropped.")
SAME_CHOICES = gettext_noop("Two choices have the same text.")
NO_KEY = gettext_noop("No choice is marked correct, so it is an opinion question.")
HINTS_LEFT_OUT = gettext_noop("Its hints were left out.")
STRAY_TEXT = gettext_noop("This text belongs to no question, and was left out.")
CHOICES_ON_ONE_LINE = gettext_noop("A line may hold more than one choice. If so, give each its own line.")
LETTER_MISSING = gettext_noop("Its letters skip one, so a choice may be missing. The choices were lettered afresh.")
KEY_AS_LETTER = gettext_noop("Its answer is also a choice's text. It was read as a letter, as Aiken requires.")
KEY_LIKE_OTHERS = gettext_noop("Its answer could mean two choices. It was read the way all the others are written.")
COUNTED_FROM_ZERO = gettext_noop("This file's answers count from 0, so 0 is the first choice.")
STAR_IN_TEXT = gettext_noop("A star beside one choice's text was taken to mark it as correct.")
KEY_STOOD_OUT = gettext_noop("The correct choice was bold, underlined or highlighted. It now looks like the others.")
SIGN_AS_TEXT = gettext_noop("An “=” or “~” inside a text was kept as text. Moodle would start another choice there.")
SIGN_AS_CHOICE = gettext_noop("A “~” starts a choice here, as in Moodle. If it means “about”, write it as “\\~”.")
ROW_LEFT_OUT = gettext_noop("A row does not start with a word that D2L knows, and was left out.")
CELLS_JOINED = gettext_noop("A text ran over into the next cell, and was joined to it with a comma.")
CELL_IS_DATE = gettext_noop("A choice is a date or time. Spreadsheets make one out of a typed 1/2 or 3-4.")
ONE_LANGUAGE = gettext_noop("It is written in several languages, and only one was kept.")
SHUFFLED = gettext_noop("The file asks for shuffled choices, so they were shuffled once, where order does not matter.")
KEYS_IN_ONE_PLACE = gettext_noop("Every correct choice is A, which students will notice. Reorder some in the editor.")
READ_BEFORE = gettext_noop(
    "The course has it from an earlier import, which read it differently. That one stays as it is, so compare them."
)
STRAY_SAMPLE = gettext_noop("A sample explanation belongs to no choice, and was left out.")
