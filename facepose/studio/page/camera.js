// The browser's camera. One frame is on its way at a time; the others are dropped.

import { $, element } from "./dom.js";
import { sendFrame } from "./server.js";
import { state, update, watch } from "./state.js";

const LONGER_SIDE = 480;
const FRESH_FOR = 2000; // ms; an answer that no other has followed by then is taken down
const ADVICE = {
  NotAllowedError: "The camera was refused. Allow it with the icon in the address bar.",
  NotFoundError: "No camera was found. Plug one in.",
  NotReadableError: "The camera is busy. Close the other program that uses it.",
  Ended: "The camera has stopped. Check its cable.",
};

const video = $("video");
const context = element("canvas").getContext("2d", { willReadFrequently: true });
let starting = Promise.resolve();
let sentAt = null;
let expiry;
let delays = [];

export const isWatching = () =>
  state.online && state.camera && !state.still && state.tab !== "inside";

export const startCamera = (deviceId) => (starting = starting.then(() => open(deviceId)));

async function open(deviceId) {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  update({ camera: false });
  try {
    const wanted = { width: 640, height: 480, deviceId: deviceId && { exact: deviceId } };
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted });
    video.play().catch(() => {}); // With autoplay, Chromium would pause it when it is off screen.
    const [track] = video.srcObject.getVideoTracks();
    track.onended = () => advise("Ended");
    $("no-camera").hidden = true;
    update({ camera: true });
    await listCameras(track.getSettings().deviceId);
  } catch (error) {
    advise(error.name);
  }
}

function advise(problem) {
  const advice = ADVICE[problem] ?? "The camera could not be started.";
  $("camera-advice").textContent = `${advice} You can also drop a picture here.`;
  $("no-camera").hidden = $("retry-camera").hidden = false;
  video.srcObject = null;
  update({ camera: false });
}

async function listCameras(chosen) {
  const devices = await navigator.mediaDevices.enumerateDevices();
  const options = devices
    .filter((device) => device.kind === "videoinput")
    .map(({ label, deviceId }) => new Option(label, deviceId, false, deviceId === chosen));
  $("camera").replaceChildren(...options);
}

function offerFrame() {
  video.requestVideoFrameCallback(offerFrame);
  if (sentAt !== null || !isWatching() || !video.videoWidth) return;
  sentAt = performance.now();
  const scale = Math.min(LONGER_SIDE / Math.max(video.videoWidth, video.videoHeight), 1);
  const [width, height] = [video.videoWidth, video.videoHeight].map((n) => Math.round(n * scale));
  if (context.canvas.width !== width || context.canvas.height !== height) {
    Object.assign(context.canvas, { width, height });
    $("marks").setAttribute("viewBox", `0 0 ${width} ${height}`);
  }
  context.drawImage(video, 0, 0, width, height);
  const message = new Uint8Array(16 + 4 * width * height);
  new Float64Array(message.buffer, 0, 1).set([sentAt / 1000]);
  new Uint32Array(message.buffer, 8, 2).set([width, height]);
  message.set(context.getImageData(0, 0, width, height).data, 16);
  sendFrame(message);
}

addEventListener("answer", ({ detail: answer }) => {
  const delay = performance.now() - sentAt;
  sentAt = null;
  if (!isWatching() || delay > FRESH_FOR) return;
  delays.push(delay);
  update({ answer });
  clearTimeout(expiry);
  expiry = setTimeout(() => update({ answer: null }), FRESH_FOR);
});

watch(["online"], () => (sentAt = null));
watch(["camera", "still", "tab"], () => isWatching() || update({ answer: null }));

setInterval(() => {
  const delay = delays.sort((a, b) => a - b)[delays.length >> 1];
  $("pace").textContent = delay ? `${delays.length} frames/s · ${delay.toFixed(0)} ms` : "";
  delays = [];
}, 1000);

video.requestVideoFrameCallback(offerFrame);
$("camera").onchange = () => startCamera($("camera").value);
$("retry-camera").onclick = () => startCamera();
