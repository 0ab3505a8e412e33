"""Videos whose frames show their own numbers, and loopback servers that play them."""

import io
import re
import struct
import time
from contextlib import contextmanager, suppress
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from socketserver import StreamRequestHandler
from threading import Thread

import av
import cv2
import numpy as np

from facepose import open_frames

RATE = 20


def numbered(number, grain=0):
    """A 128×64 BGR frame with eight stripes, each a bit of `number`."""
    bits = np.unpackbits(np.array([number % 256], np.uint8))
    noise = np.random.default_rng(number).integers(0, grain + 1, (64, 128, 3))
    return (noise + np.repeat(40 + 150 * bits, 16)[:, None]).astype(np.uint8)


def number_of(pixels):
    stripes = pixels.reshape(len(pixels), 8, -1).mean(axis=(0, 2))
    return int(np.packbits(stripes > 128)[0])


def jpeg(number):
    return cv2.imencode(".jpg", numbered(number, 30))[1].tobytes()


def write(path, frames=60, codec="h264", *, times=None, sound=0, prepare=None, **settings):
    """`frames` is a count or a list of pictures. `sound` is the seconds of a sound track."""
    frames = [numbered(n, 30) for n in range(frames)] if isinstance(frames, int) else frames
    even = {"qmax": "4"} if "peg" in codec else {}  # Frames of like size, whatever the bit rate.
    with av.open(path, "w", **settings) as file:
        stream = file.add_stream(codec, RATE, {"g": "10", "crf": "15", "qmin": "4"} | even)
        coder = stream.codec_context
        coder.height, coder.width = frames[0].shape[:2]
        coder.pix_fmt = {"mjpeg": "yuvj420p", "gif": "rgb8"}.get(codec, "yuv420p")
        coder.thread_count = 1
        audio = sound and file.add_stream("aac", 8000, layout="mono")
        if prepare:
            prepare(stream)
        for number, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(pixels, "bgr24")
            frame.pts = round(times[number] * RATE) if times else number
            frame.time_base = Fraction(1, RATE)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
        if audio:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound), "f4"), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            file.mux(audio.encode(silence) + audio.encode())
    return path


def encoded(kind, frames=60, codec="h264", **settings):
    return write(io.BytesIO(), frames, codec, format=kind, **settings).getvalue()


def read(source, **options):
    with open_frames(source, **options) as frames:
        return list(frames)


def numbers(frames):
    return [number_of(frame.pixels) for frame in frames]


@contextmanager
def serving(handler, scheme="http", secure=None):
    """Yield the address of a server on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.handle_error = lambda *_: None  # Clients hang up whenever they like.
        if secure:
            server.socket = secure.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"{scheme}://127.0.0.1:{server.server_port}/video"
        finally:
            server.shutdown()


def http(respond):
    """A handler that answers every request with `respond(handler)`."""
    return type("Handler", (BaseHTTPRequestHandler,), {"do_GET": respond, "log_message": _ignore})


def http_file(content, length=True, sent=None):
    """Serves a file as the simplest servers do, which cannot seek."""

    def respond(request):
        request.send_response(200)
        if length:
            request.send_header("Content-Length", len(content))
        request.end_headers()
        request.wfile.write(content[:sent])

    return http(respond)


def mjpeg_camera(visits):
    """`visits` has the JPEG files to send to each client in turn. Later ones are turned away."""
    visits = iter(visits)

    def respond(request):
        if (pictures := next(visits, None)) is None:
            return request.send_error(503)
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        for picture in pictures:
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(picture)}\r\n\r\n"
            request.wfile.write(head.encode() + picture + b"\r\n")
        return None

    return http(respond)


def timed(items, pause=0.01):
    for item in items:
        yield item
        time.sleep(pause)


def rtsp_camera(visits):
    """H.264 over RTP, inside the RTSP connection. `visits` has each client's frame numbers."""
    visits = iter(visits)
    description = "v=0\r\ns=-\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"
    answers = {
        "DESCRIBE": f"Content-Length: {len(description)}\r\n\r\n{description}",
        "SETUP": "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n",
    }

    class Handler(StreamRequestHandler):
        def handle(self):
            method = None
            while method != "PLAY":
                request = b"".join(iter(lambda: self.rfile.readline().lstrip(), b"")).decode()
                method, sequence = request.split()[0], re.search(r"CSeq: \d+", request)[0]
                rest = answers.get(method, "\r\n")
                self.wfile.write(f"RTSP/1.0 200 OK\r\n{sequence}\r\nSession: 1\r\n{rest}".encode())
            with suppress(StopIteration):
                self.play(next(visits))

        def play(self, frame_numbers):
            encoder, sequence = av.CodecContext.create("h264", "w"), count()
            encoder.width, encoder.height, encoder.pix_fmt = 128, 64, "yuv420p"
            encoder.framerate, encoder.options = RATE, {"tune": "zerolatency", "g": "10"}
            encoder.thread_count = 1
            for number in frame_numbers:
                [packet] = encoder.encode(av.VideoFrame.from_ndarray(numbered(number), "bgr24"))
                units = re.split(b"\0?\0\0\1", bytes(packet))[1:]
                for unit in units:
                    kind, ticks = 96 | 128 * (unit is units[-1]), number * 90_000 // RATE
                    rtp = struct.pack(">BBHII", 128, kind, next(sequence), ticks, 1) + unit
                    self.wfile.write(struct.pack(">cBH", b"$", 0, len(rtp)) + rtp)

    return Handler


def _ignore(*_):
    pass
