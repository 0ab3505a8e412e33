"""examples/assignment.ipynb runs from top to bottom, and its networks learn."""

import re
from pathlib import Path

import nbclient
import nbformat
import pytest

NOTEBOOK = Path(__file__).parents[1] / "examples" / "assignment.ipynb"


@pytest.mark.parametrize("faces", ["Drawn heads", "The CMU faces"])
def test_the_assignment(faces, request, tmp_path, monkeypatch):
    data = request.getfixturevalue("real_data").resolve() if "CMU" in faces else tmp_path
    monkeypatch.setenv("FACEPOSE_DATA", str(data))
    monkeypatch.setenv("FACEPOSE_CACHE", str(tmp_path))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    saved = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert saved[0].text == "Drawn heads\n"  # so they hold no photograph
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    nbclient.execute(notebook, cwd=str(tmp_path))

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert all("image/png" in output.data for output in outputs if "data" in output)
    printed = "".join(output.get("text", "") for output in outputs)
    assert faces in printed
    results = re.findall(r"(\d+)% of +\d+, against (\d+)%", printed)
    assert len(results) == 5
    assert all(int(accuracy) > int(guessing) + 30 for accuracy, guessing in results)
