// The Live view: the marks on the preview, and what the network saw and said.

import { onAnswer } from "./camera.js";
import { $, chooseFile, tell } from "./dom.js";
import { bars, canvases, lightLamps } from "./drawing.js";
import { command, onState, request, state } from "./server.js";

let still = null;
let stillModel;
let gestureTimer;

function show({ direction, face, input, hidden }) {
  const words = direction === "no_face" ? "no face" : direction;
  if ($("direction").textContent !== words) $("direction").textContent = words;
  $("direction").classList.toggle("none", !state.answers.includes(direction));
  $("scores").replaceChildren(...bars(state.answers.map((name) => [name, face?.scores[name] ?? 0])));
  $("input").replaceChildren(...(face ? canvases(input) : []));
  lightLamps($("lamps"), hidden ?? Array.from($("lamps").children, () => 0));
}

function setAttributes(id, values) {
  Object.entries(values).forEach(([name, value]) => $(id).setAttribute(name, value));
}

function mark({ face, nose }, frame) {
  setAttributes("marks", { visibility: face ? "visible" : "hidden" });
  if (!face) return;
  const [left, y, width, height] = face.box;
  const x = frame.width - left - width; // the preview is a mirror
  const [x1, y1] = [x + width / 2, y + height / 2];
  setAttributes("marks", { viewBox: `0 0 ${frame.width} ${frame.height}` });
  setAttributes("box", { x, y, width, height });
  const visibility = Math.hypot(...nose) > 0.06 ? "inherit" : "hidden";
  setAttributes("arrow", { visibility, x1, y1, x2: x1 + height * nose[0], y2: y1 + height * nose[1] });
}

export async function showPicture(file) {
  const answer = file && (await request("predict", file));
  [still, stillModel] = [file, state.model];
  $("still").hidden = $("back-to-camera").hidden = !file;
  if (file) $("still").src = answer.picture;
  show(answer ?? { direction: "no_face" });
}

onAnswer((answer, frame) => {
  mark(answer, frame);
  if (!still) show(answer);
  const gesture = answer.events.find((event) => ["nod", "shake"].includes(event));
  if (gesture) {
    $("gesture").textContent = gesture;
    clearTimeout(gestureTimer);
    gestureTimer = setTimeout(() => ($("gesture").textContent = ""), 1200);
  }
});

onState(() => {
  $("calibrate").disabled = !state.can_calibrate;
  for (const button of $("hold").children) button.ariaPressed = Number(button.value) === state.hold;
  if (stillModel !== state.model) showPicture(still);
});

for (const button of $("hold").children) {
  button.onclick = () => command("set_hold", { seconds: Number(button.value) });
}
$("calibrate").onclick = async () => {
  await command("calibrate");
  tell("This pose now counts as straight.", 2);
};
$("open-picture").onclick = () => chooseFile(showPicture);
$("back-to-camera").onclick = () => showPicture(null);
