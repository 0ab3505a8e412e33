"""The page's requests. Each names its session; none names a path."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from facepose.datasets import Dataset, archive_readings, save_dataset
from facepose.datasets.archives import Member
from facepose.errors import FaceposeError
from facepose.formats.model_file import MAX_BYTES
from facepose.imaging.reading import Stored, read_picture
from facepose.inference.loading import load
from facepose.inference.model import Model, UnsuitedError
from facepose.studio import readings, units
from facepose.studio.examples import inspected
from facepose.studio.session import Session
from facepose.viz.files import encoded
from facepose.viz.overlay import resized

LIMITS = {"command": 2**20, "picture": 100 * 2**20, "model": MAX_BYTES, "archive": 2**30}


def _session(request: Request) -> Session:
    session: Session | None = request.app.state.sessions.get(request.path_params["session"])
    if session is None:
        raise HTTPException(404, "The studio was restarted. Try again.")
    return session


def _name(request: Request) -> str:
    """What the user calls the file that is sent."""
    return request.query_params.get("name", "the file")[:100]


def _number(request: Request) -> int:
    return int(request.query_params.get("model", _session(request).chosen))


def _model(request: Request) -> Model:
    """The page names the model, so that it knows what an answer is about."""
    return _session(request).models[_number(request)].model


def _at_epoch(model: Model, request: Request) -> Model:
    epoch = request.query_params.get("epoch")
    return model.at_epoch(int(epoch)) if epoch else model


async def _chunks(request: Request, kind: str) -> AsyncIterator[bytes]:
    refusal = HTTPException(413, f"{_name(request)}: is over the limit of {LIMITS[kind] >> 20} MB")
    if int(request.headers.get("content-length", 0)) > LIMITS[kind]:
        raise refusal
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > LIMITS[kind]:
            raise refusal
        yield chunk


async def _body(request: Request, kind: str) -> bytes:
    return b"".join([chunk async for chunk in _chunks(request, kind)])


@asynccontextmanager
async def _upload(request: Request, kind: str) -> AsyncIterator[Path]:
    """The body in a scratch file."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload.net" if _name(request).lower().endswith(".net") else "upload")
        with path.open("wb") as file:
            async for chunk in _chunks(request, kind):
                file.write(chunk)
        yield path


async def _download(write: Callable[[Path], None], name: str) -> Response:
    with TemporaryDirectory() as folder:
        await run_in_threadpool(write, Path(folder, name))
        content = Path(folder, name).read_bytes()
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")


async def state(request: Request) -> Response:
    return JSONResponse(_session(request).as_json())


async def command(request: Request) -> Response:
    """What it changes reaches the page over the WebSocket, in order with everything else."""
    session = _session(request)
    if not (method := session.commands().get(request.path_params["name"])):
        raise HTTPException(404)
    method(**json.loads(await _body(request, "command")))
    session.changed.set()
    return JSONResponse({})


async def judge(show: Callable[[Model, Stored], Any], request: Request) -> Response:
    model, content = _at_epoch(_model(request), request), await _body(request, "picture")
    picture = Member(_name(request), lambda: content)
    try:
        return JSONResponse(await run_in_threadpool(show, model, picture))
    except UnsuitedError:
        return JSONResponse({"unsuited": True})


async def lamps(request: Request) -> Response:
    return JSONResponse(await run_in_threadpool(units.lamps, _model(request)))


async def layer(request: Request) -> Response:
    """One hidden layer. Its portraits are of the tab's examples if `own` is given."""
    saved, asked = _model(request), request.query_params
    sample = await _session(request).sample(saved) if "own" in asked else None
    model, number = _at_epoch(saved, request), int(asked["layer"])
    return JSONResponse(await run_in_threadpool(units.layer, saved, model, number, sample))


def thumbnail(request: Request) -> Response:
    if not (kept := _session(request).examples.kept.get(request.path_params["number"])):
        raise HTTPException(404)
    picture = read_picture(kept.example.picture, shorter_side=120)
    image = Image.fromarray(resized(picture, 128 / max(picture.size)))
    return Response(encoded(image, "jpeg"), media_type="image/jpeg")


async def download_examples(request: Request) -> Response:
    session = _session(request)
    revision, data = session.examples.revision, session.examples.dataset(with_empty_classes=True)
    response = await _download(partial(save_dataset, data), "examples.zip")
    if revision != session.saved_revision:
        session.downloads["examples.zip"] = revision
    session.changed.set()
    return response


async def upload_examples(request: Request) -> Response:
    session = _session(request)
    async with _upload(request, "archive") as path:
        ways, is_plain = await run_in_threadpool(archive_readings, path, _name(request))
    if is_plain:
        return await _add(session, ways[0])
    session.unclear.append(ways)
    session.changed.set()
    return JSONResponse({})


async def choose_reading(request: Request) -> Response:
    """Of the first archive that waits. With no `number` it is left out."""
    session, number = _session(request), request.query_params.get("number")
    ways = session.unclear.pop(0)
    session.changed.set()
    return await _add(session, ways[int(number)]) if number else JSONResponse({})


async def _add(session: Session, data: Dataset) -> Response:
    added = session.examples.add_dataset(await run_in_threadpool(inspected, data))
    session.changed.set()
    return JSONResponse(added._asdict())


async def keep_picture(request: Request) -> Response:
    session = _session(request)
    session.picture = _name(request), await _body(request, "picture")
    session.changed.set()
    return JSONResponse({})


async def kept_picture(request: Request) -> Response:
    if not (picture := _session(request).picture):
        raise HTTPException(404)
    return Response(picture[1], media_type="application/octet-stream")


async def download_model(request: Request) -> Response:
    session = _session(request)
    entry = session.models[_number(request)]
    response = await _download(entry.original.save, "model.npz")
    if entry.unsaved:
        session.downloads[entry.file] = entry.original
    session.changed.set()
    return response


async def upload_model(request: Request) -> Response:
    session, name = _session(request), _name(request)
    async with _upload(request, "model") as path:
        try:
            model = await run_in_threadpool(load, path)
        except FaceposeError as error:
            words = str(error).replace(str(path), name)
            if error.__cause__:  # Its words are then some library's, and would tell a user nothing.
                words = f"{name}: is not a usable model. Choose a whole .npz or .net file."
            raise FaceposeError(words) from error
    session.add_model(replace(model, name=name))
    session.changed.set()
    return JSONResponse({})


ROUTES = [
    Route("/state", state),
    Route("/do/{name}", command, methods=["POST"]),
    Route("/predict", partial(judge, readings.prediction), methods=["POST"], name="predict"),
    Route("/explain", partial(judge, readings.explanation), methods=["POST"], name="explain"),
    Route("/lamps", lamps),
    Route("/layer", layer),
    Route("/examples/{number:int}", thumbnail),
    Route("/examples", download_examples),
    Route("/examples", upload_examples, methods=["POST"]),
    Route("/reading", choose_reading, methods=["POST"]),
    Route("/picture", kept_picture),
    Route("/picture", keep_picture, methods=["POST"]),
    Route("/model", download_model),
    Route("/model", upload_model, methods=["POST"]),
]
