"""A course's images. Each is named after its content, so the name cannot be guessed before its page is shown."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from peerlight.formats.banks.model import MAX_IMAGE_BYTES
from peerlight.formats.documents.images import OversizeImage, UnusableImage, prepare_image
from peerlight.formats.errors import InputError
from peerlight.formats.markup import locate_images, render_markdown, stored_images


def image_path(course_id: int, name: str) -> str:
    return f"peerlight/courses/{course_id}/images/{name}"


def images_url(course_id: int) -> str:
    """What an image's bare name is appended to."""
    return reverse("peerlight:image", args=[course_id, "x"]).removesuffix("x")


def copy_images(text: str, source_id: int, target_id: int) -> None:
    """Gives another course the images that some Markdown or HTML uses."""
    for name in stored_images(text):
        if data := read_image(source_id, name):
            store_image(target_id, data)


def read_image(course_id: int, name: str) -> bytes | None:
    if not default_storage.exists(image_path(course_id, name)):
        return None
    with default_storage.open(image_path(course_id, name)) as file:
        return bytes(file.read())


def store_image(course_id: int, data: bytes) -> str:
    """Returns the name to use in Markdown or HTML."""
    if len(data) > MAX_IMAGE_BYTES:
        raise InputError(_("The image is over the limit of %(size)s MB.") % {"size": MAX_IMAGE_BYTES // 2**20})
    try:
        name, data = prepare_image(data)
    except OversizeImage as error:
        raise InputError(_("The image %(problem)s.") % {"problem": error}) from error
    except UnusableImage as error:
        raise InputError(_("That file is not a PNG, JPEG, GIF or WebP image that can be read.")) from error
    if not default_storage.exists(image_path(course_id, name)):
        default_storage.save(image_path(course_id, name), ContentFile(data))
    return name


def render_with_images(text: str, course_id: int) -> SafeString:
    """A teacher's Markdown, as HTML."""
    rendered = render_markdown(text)
    return mark_safe(locate_images(rendered, images_url(course_id)) if "<img" in rendered else rendered)
