"""Save the notebook's outputs again, on drawn heads: python -m scripts.notebook"""

import io
import os
from base64 import b64decode, b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

import nbclient
import nbformat
from PIL import Image

NOTEBOOK = Path(__file__).parents[1] / "examples" / "assignment.ipynb"


def in_few_colours(png: str) -> str:
    picture = Image.open(io.BytesIO(b64decode(png))).convert("RGB")
    picture.quantize(64, Image.Quantize.MAXCOVERAGE, 3).save(small := io.BytesIO(), "PNG")
    return b64encode(small.getvalue()).decode()


if __name__ == "__main__":
    with TemporaryDirectory() as empty:  # The outputs must hold no photograph.
        os.environ.update(FACEPOSE_DATA=empty, FACEPOSE_CACHE=empty)
        notebook = nbformat.read(NOTEBOOK, as_version=4)
        nbclient.execute(notebook, cwd=empty, record_timing=False)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        if "image/png" in output.get("data", ()):
            output.data["image/png"] = in_few_colours(output.data["image/png"])
    nbformat.write(notebook, NOTEBOOK)
