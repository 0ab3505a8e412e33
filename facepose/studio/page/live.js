// The Live view: the marks on the preview, and what the network saw and said.

import { $, element, setText, tell } from "./dom.js";
import { bars, canvas, filled, lightLamps } from "./drawing.js";
import { asker, command } from "./server.js";
import { state, update, watch } from "./state.js";

const ANGLES = {
  yaw: ["left", "right"],
  pitch: ["down", "up"],
  roll: ["to the right", "to the left"],
};
let stillAnswer = null;
let litUnits = [];
let gestureTimer;

function show() {
  const { direction, face, input, hidden, problem } =
    (state.still ? stillAnswer : state.answer) ?? {};
  const words = direction === "no_face" ? "no face" : (direction ?? "no answer");
  for (const id of ["direction", "badge"]) {
    setText($(id), words);
    $(id).classList.toggle("none", !state.model.classes.includes(direction));
  }
  setText($("problem"), problem ?? "");
  $("scores").replaceChildren(
    ...bars(face?.scores ?? state.model.classes.map((name) => [name, null])),
  );
  for (const [name, ways] of Object.entries(ANGLES)) {
    const angle = Math.round(face?.[name] ?? NaN);
    $(name).firstChild.textContent = Number.isNaN(angle) ? "–" : `${angle}°`.replace("-", "−");
    $(name).lastChild.textContent = angle ? ways[Number(angle > 0)] : "";
  }
  $("input").replaceChildren(...(face ? [canvas(input)] : []));
  lightLamps($("lamps"), hidden ?? Array.from($("lamps").children, () => 0));
  litUnits.forEach(({ number }, i) => filled($("lit").children[i], hidden?.[number] ?? 0));
}

function setAttributes(id, values) {
  Object.entries(values).forEach(([name, value]) => $(id).setAttribute(name, value));
}

function mark() {
  const { face, nose, lean } = state.answer ?? {};
  setAttributes("marks", { visibility: face ? "visible" : "hidden" });
  if (!face) return;
  const [left, y, width, height] = face.box;
  const x = $("marks").viewBox.baseVal.width - left - width; // the preview is a mirror
  const [x1, y1] = [x + width / 2, y + height / 2];
  setAttributes("box", { x, y, width, height, transform: `rotate(${lean} ${x1} ${y1})` });
  const visibility = Math.hypot(...nose) > 0.06 ? "inherit" : "hidden";
  setAttributes("arrow", {
    visibility,
    x1,
    y1,
    x2: x1 + height * nose[0],
    y2: y1 + height * nose[1],
  });
}

function flashGesture() {
  const gesture = state.answer?.events?.find((event) => ["nod", "shake"].includes(event));
  if (!gesture) return;
  $("gesture").textContent = gesture;
  clearTimeout(gestureTimer);
  gestureTimer = setTimeout(() => ($("gesture").textContent = ""), 1200);
}

const askStill = asker($("reading"), (answer) => {
  if (answer.problem) {
    tell(answer.problem);
    return update({ still: null, picture: null });
  }
  stillAnswer = answer;
  $("still").hidden = !answer.picture;
  if (answer.picture) $("still").src = answer.picture;
  show();
});

function judgeStill() {
  const { still, model, online } = state;
  stillAnswer = null;
  $("still").hidden = true;
  $("back-to-camera").hidden = !still;
  $("stage").classList.toggle("paused", Boolean(still));
  document.body.classList.toggle("mirrored", !still);
  askStill(still && online && "predict", { model: model.number, name: still?.name }, still);
}

function showLitUnits(answer) {
  litUnits = answer?.units ?? [];
  $("book-figure").hidden = !litUnits.length;
  $("plain-lamps").hidden = litUnits.length > 0;
  $("lit-words").textContent = answer?.how ?? "";
  $("lit").replaceChildren(
    ...litUnits.map(({ speaks_for }, i) =>
      element("div", {}, canvas(answer.tiles, i), element("i"), element("small", {}, speaks_for)),
    ),
  );
  show();
}

const askLitUnits = asker($("lit"), showLitUnits);

watch(["model", "still", "online"], judgeStill);
watch(["still"], () => state.still && scrollTo(0, 0)); // In a narrow window its button is far below.
watch(["model"], () => {
  const { number, name, gives_angles, cmu_only, anyway } = state.model;
  $("angles").hidden = !gives_angles;
  $("one-office").hidden = !cmu_only;
  $("office-model").textContent = name;
  $("try-anyway").hidden = anyway;
  $("guessing").hidden = !anyway;
  $("lamps").replaceChildren();
  showLitUnits(null);
  askLitUnits("lamps", { model: number });
});
watch(["answer", "still", "online"], show);
watch(["answer"], mark);
watch(["answer"], flashGesture);
watch(["hold"], () => {
  for (const button of $("hold").children) button.ariaPressed = Number(button.value) === state.hold;
});

for (const button of $("hold").children) {
  button.onclick = () => command("set_hold", { seconds: Number(button.value) });
}
$("back-to-camera").onclick = () => update({ still: null });
$("try-anyway").onclick = () => command("try_anyway", { number: state.model.number });
$("use-classic").onclick = () =>
  command("choose_model", { number: state.models.indexOf("classic") });
$("see-classic").onclick = $("use-classic").onclick;
