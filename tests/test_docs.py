"""Every command and Python example in the manual runs, and prints what the page shows.

Drawn heads stand in for the photographs, the camera and the CMU download.
"""

import re
import runpy
import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

import facepose
from facepose.datasets import draw_head
from facepose.training.recipes import Recipe
from tests.scenes import POSES, film, looking, save

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]
# Its blocks build on each other, and tests/nn/test_page.py checks their numbers.
OWN_TEST = "backpropagation.md"
WAYS = ("left", "straight", "right")


def blocks(page, *languages):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(language, text) for language, text in fenced if language in languages]


def commands(page):
    """(line, the lines that it is shown to print)."""
    for language, text in blocks(page, "sh", "console"):
        text = text.replace("\\\n", " ")
        for step in re.split(r"^\$ ", text, flags=re.M)[1:] if language == "console" else ():
            line, *printed = step.splitlines()
            yield line, printed
        yield from ((line, []) for line in text.splitlines() if language == "sh")


def make_inputs(folder):
    save(looking("left", size=(640, 480)), folder / "me.jpg")
    for way in WAYS:
        save(looking(way), folder / f"photos/{way}.jpg")
        for person, name in enumerate(("ann", "bo", "cy")):
            for number in (1, 2):
                yaw, pitch = POSES[way]
                picture = draw_head(yaw + 3 * number, pitch, person, (160, 120))
                save(picture, folder / f"faces/{name}/{way}/{number}.jpg")
    rows = [
        f"{path.relative_to(folder).as_posix()},{path.parts[-3]},{POSES[path.parts[-2]][0]},0"
        for path in sorted(folder.glob("faces/*/*/*"))
    ]
    (folder / "angles.csv").write_text("\n".join(["file,person,yaw,pitch", *rows]))
    film(folder / "clip.mp4", ["straight", "straight", "right", "straight", "left"], 1, rate=10)
    (folder / "videos").mkdir()
    shutil.copy(folder / "clip.mp4", folder / "videos")
    facepose.train(folder / "faces", budget=2000).save(folder / "mine.npz")
    course = []
    for person, name in enumerate(("ann", "bo", "cy", "di", "ed")):
        for way in (*WAYS, "up"):
            for eyes in ("open", "sunglasses"):
                picture = draw_head(*POSES[way], person, (128, 120), sunglasses=eyes != "open")
                course.append(f"cmu faces/{name}/{name}_{way}_happy_{eyes}.pgm")
                save(picture, folder / course[-1])
    for part, listed in (("train", course[:24]), ("test1", course[24:32]), ("test2", course[32:])):
        (folder / f"all_{part}.list").write_text("\n".join(listed))
    book = facepose.train(folder / "cmu faces", "textbook", facetrain=True, epochs=1)
    facepose.export(book, folder / "pose.net")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    make_inputs(folder := tmp_path_factory.mktemp("manual"))
    return folder


@pytest.fixture
def desk(inputs, tmp_path, monkeypatch):
    """The inputs in the working folder. Training is cut short, and nothing waits for a person."""
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    archive = shutil.make_archive(str(tmp_path / "download"), "zip", tmp_path / "cmu faces")
    monkeypatch.setattr("facepose.datasets.cmu.download", lambda *_, **__: Path(archive))
    usual = Recipe.epochs_for
    monkeypatch.setattr(Recipe, "epochs_for", lambda *given: min(usual(*given), 100))
    monkeypatch.setattr("uvicorn.Server.run", lambda *_, **__: None)
    monkeypatch.setattr("webbrowser.open", lambda *_: None)


def with_stand_ins(words):
    """A clip in place of a camera, and printed actions in place of real ones."""
    if words[0] in ("live", "teach", "control"):
        given = words[1:2] if words[1:] and not re.match(r"--?\w", words[1]) else []
        is_camera = not given or not Path(given[0]).exists()
        words = [words[0], "clip.mp4", *words[1 + len(given) :]] if is_camera else words
        mode = [
            i + n for i, word in enumerate(words) if word in ("--size", "--fps") for n in (0, 1)
        ]
        words = [word for i, word in enumerate(words) if i not in mode]
    return [*words, "--dry-run"] if words[0] == "control" else words


def shape_of(line):
    """Figures vary with the processor and with the pictures."""
    return " ".join(re.sub(r"[-+]?\d[\d.,]*(e-?\d+)?|[▁-█]+", "0", line).split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands(page, desk, command):
    for line, shown in commands(page):
        if not (found := re.search(r"(?:^|\| |uv run )facepose ([^|>]*)", line)):
            continue
        words = shlex.split(found[1], comments=True)
        result = command(*with_stand_ins(words))
        assert result.returncode == ("facepose: " in "".join(shown)), f"{line}\n{result.stderr}"
        printed = {shape_of(own) for own in (result.stdout + result.stderr).splitlines()}
        missing = [own for own in shown if own.strip(" .") and shape_of(own) not in printed]
        assert not missing, f"{line}\n{result.stdout}{result.stderr}"


@pytest.mark.parametrize("page", [p for p in PAGES if p.name != OWN_TEST], ids=lambda p: p.stem)
def test_the_python(page, desk, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(text for _, text in blocks(page, "python")))
    runpy.run_path(str(tmp_path / "example.py"))


def test_the_scripts_that_rebuild_models_and_figures_exist():
    """They take minutes or hours, and need the public data."""
    named = {
        m for page in PAGES for m in re.findall(r"-m (scripts[\w.]*\w)", page.read_text("utf-8"))
    }
    assert len(named) > 5
    assert [module for module in named if not find_spec(module)] == []


def test_every_link_leads_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for path, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                slugs = {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}
                assert anchor in slugs, f"{page.name}: {path}#{anchor}"
