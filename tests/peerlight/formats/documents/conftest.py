import io
import zipfile

import pytest
from PIL import Image


@pytest.fixture(scope="session")
def png():
    output = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(output, "PNG")
    return output.getvalue()


@pytest.fixture(scope="session")
def zipped():
    def pack(files):
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return output.getvalue()

    return pack
