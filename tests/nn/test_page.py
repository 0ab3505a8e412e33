"""The code of docs/backpropagation.md runs in order, and prints what the page says."""

import doctest
import re
from pathlib import Path

from facepose import nn

PAGE = Path(__file__).parents[2] / "docs" / "backpropagation.md"


def test_the_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Other tests have classes of the same names.
    for family in (nn.Layer, nn.Activation):
        monkeypatch.setattr(family, "known", dict(family.known))
    names, runner = {"__name__": "__main__"}, doctest.DocTestRunner(verbose=False)
    for kind, code in re.findall(r"```(python|pycon)\n(.*?)```", PAGE.read_text("utf-8"), re.S):
        if kind == "python":
            exec(code, names)
        else:
            session = doctest.DocTestParser().get_doctest(code, names, PAGE.name, None, 0)
            runner.run(session, clear_globs=False)
            names = session.globs
    assert runner.failures == 0
    assert runner.tries > 30
    assert {path.name for path in tmp_path.iterdir()} == {"weights.png", "mine.npz", "mine.onnx"}
