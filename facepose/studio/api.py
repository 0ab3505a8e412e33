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

from facepose.datasets import load_archive, save_dataset
from facepose.errors import FaceposeError
from facepose.formats.loading import load
from facepose.formats.model_file import MAX_BYTES
from facepose.imaging.reading import read_picture
from facepose.inference.model import Model
from facepose.studio import pictures
from facepose.studio.session import COMMANDS, Session
from facepose.viz.files import encoded
from facepose.viz.overlay import resized

LIMITS = {"command": 2**20, "picture": 100 * 2**20, "model": MAX_BYTES, "archive": 2**30}


def _session(request: Request) -> Session:
    session: Session | None = request.app.state.sessions.get(request.path_params["session"])
    if session is None:
        raise HTTPException(404, "The studio was restarted. Reload this page.")
    return session


async def _chunks(request: Request, kind: str) -> AsyncIterator[bytes]:
    refusal = HTTPException(413, f"That is over the limit of {LIMITS[kind] >> 20} MB for a {kind}.")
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
async def _upload(request: Request, kind: str) -> AsyncIterator[tuple[Path, Callable[[str], str]]]:
    """The body in a scratch file, and a function that puts the user's name for it in a message."""
    name = request.query_params.get("name", kind)[:100]
    with TemporaryDirectory() as folder:
        path = Path(folder, "(upload).net" if name.lower().endswith(".net") else "(upload)")
        with path.open("wb") as file:
            async for chunk in _chunks(request, kind):
                file.write(chunk)

        def renamed(text: str) -> str:
            return text.replace(str(path), path.name).replace(path.name, name)

        try:
            yield path, renamed
        except FaceposeError as error:
            raise FaceposeError(renamed(str(error))) from error


async def _download(write: Callable[[Path], None], name: str) -> Response:
    with TemporaryDirectory() as folder:
        await run_in_threadpool(write, Path(folder, name))
        content = Path(folder, name).read_bytes()
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")


async def state(request: Request) -> Response:
    return JSONResponse(_session(request).as_json())


async def command(request: Request) -> Response:
    session, name = _session(request), request.path_params["name"]
    if name not in COMMANDS:
        raise HTTPException(404)
    getattr(session, name)(**json.loads(await _body(request, "command")))
    return JSONResponse(session.as_json())


async def training(request: Request) -> Response:
    run = _session(request).run
    return JSONResponse(run and run.status)


async def judge(show: Callable[[Model, bytes], Any], request: Request) -> Response:
    model = _session(request).model
    return JSONResponse(await run_in_threadpool(show, model, await _body(request, "picture")))


def inside(request: Request) -> Response:
    """Every layer or, given `layer` and `unit`, one unit; after `epoch` if that is given."""
    session = _session(request)
    asked = {name: int(value) for name, value in request.query_params.items()}
    model, sample = session.model, session.sample()
    network = model.at_epoch(asked["epoch"]).network if "epoch" in asked else model.network
    if "unit" in asked:
        return JSONResponse(pictures.unit(model, network, asked["layer"], asked["unit"], sample))
    return JSONResponse(pictures.layers(model, network, sample))


def thumbnail(request: Request) -> Response:
    example = _session(request).examples.by_number[request.path_params["number"]]
    picture = read_picture(example.picture, shorter_side=120)
    image = Image.fromarray(resized(picture, 128 / max(picture.size)))
    return Response(encoded(image, "jpeg"), media_type="image/jpeg")


async def download_examples(request: Request) -> Response:
    data = _session(request).examples.dataset()
    return await _download(partial(save_dataset, data), "examples.zip")


async def upload_examples(request: Request) -> Response:
    session = _session(request)
    async with _upload(request, "archive") as (path, renamed):
        data = await run_in_threadpool(load_archive, path)
        named = tuple(replace(example, name=renamed(example.name)) for example in data.examples)
        session.examples.add_dataset(replace(data, examples=named))
    left_out = [renamed(f"{skip.name}: {skip.reason}") for skip in data.unusable]
    return JSONResponse(session.as_json() | {"added": len(data), "left_out": left_out})


async def download_model(request: Request) -> Response:
    return await _download(_session(request).model.save, "model.npz")


async def upload_model(request: Request) -> Response:
    session = _session(request)
    async with _upload(request, "model") as (path, renamed):
        model = await run_in_threadpool(load, path)
    session.add_model(replace(model, name=renamed(path.name)))
    return JSONResponse(session.as_json())


ROUTES = [
    Route("/state", state),
    Route("/do/{name}", command, methods=["POST"]),
    Route("/training", training),
    Route("/predict", partial(judge, pictures.prediction), methods=["POST"], name="predict"),
    Route("/explain", partial(judge, pictures.explanation), methods=["POST"], name="explain"),
    Route("/inside", inside),
    Route("/examples/{number:int}", thumbnail),
    Route("/examples", download_examples),
    Route("/examples", upload_examples, methods=["POST"]),
    Route("/model", download_model),
    Route("/model", upload_model, methods=["POST"]),
]
