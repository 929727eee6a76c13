import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from peerlight.courses.library.imports import start_import
from peerlight.courses.models import Question
from peerlight.courses.questions.images import store_image
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from tests.access.rows import STAFF, TEACHERS, Row


def rows(room):
    png = io.BytesIO()
    Image.new("RGB", (2, 1)).save(png, "PNG")
    image = store_image(room.course.pk, png.getvalue())
    question = (save_question(Question(course=room.course), QuestionDraft(f"![Dot]({image})", [ChoiceDraft("")])).pk,)
    upload = (start_import(room.course, SimpleUploadedFile("bank.gift", b"Ice floats.{T}")).pk,)
    table = {
        "change_questions": Row(TEACHERS, (), "post", (302,)),
        "import_questions": Row(TEACHERS),
        "question_template": Row(TEACHERS),
        "question_import": Row(TEACHERS, upload),
        "export_questions": Row(TEACHERS),
        "import_samples": Row(TEACHERS, question),
        "library": Row(TEACHERS),
        "library_question": Row(TEACHERS, question),
        "library_image": Row(TEACHERS, (*question, image)),
        "api_questions": Row(STAFF),
        "api_question": Row(STAFF, question),
        "api_import_samples": Row(TEACHERS, question, "post", (400, 415)),
        "api_question_imports": Row(TEACHERS, (), "post", (400, 415)),
        "api_question_import": Row(TEACHERS, upload),
        "api_import_preview": Row(TEACHERS, upload),
        "api_export_questions": Row(TEACHERS),
        "api_library": Row(TEACHERS),
    }
    return {f"peerlight:{name}": row for name, row in table.items()}
