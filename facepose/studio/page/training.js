// The Teach view's second step: the score, the learning curve, and the units as they form.

import { saveNames } from "./classes.js";
import { $, remember, remembered, setText } from "./dom.js";
import { canvases } from "./drawing.js";
import { command } from "./server.js";
import { state, watch } from "./state.js";

let isInView = false; // whether this run's pictures have been brought into view

/** The user's answer to what tells the classes apart, or null. */
export function arePoses() {
  const chosen = $("apart").querySelector(":checked");
  return chosen && chosen.value === "poses";
}

function words() {
  const { training, trained, outdated } = state;
  if (training) return training.words;
  if (!trained) return "The new model goes live as soon as it is trained.";
  const since = outdated ? " The examples have changed since." : "";
  return `Done. ${trained.words}\n“${trained.name}” was trained on ${trained.learned}.${since}`;
}

function draw({ errors, epochs, units }) {
  const top = Math.max(...errors) || 1;
  const points = errors.map(
    (e, i) => `${(100 * i) / Math.max(epochs - 1, 1)},${100 - (100 * e) / top}`,
  );
  $("curve").firstChild.setAttribute("points", points.join(" "));
  $("curve-words").textContent =
    `Error ${errors.at(-1).toFixed(3)} after epoch ${errors.length} of ${epochs}`;
  $("forming-words").textContent = units.how;
  $("forming").replaceChildren(...canvases(units.tiles));
}

watch(["training", "trained", "outdated", "setback"], () => {
  $("train").disabled = Boolean(state.training);
  $("stop-training").hidden = !state.training;
  setText($("setback"), state.setback);
  setText($("outcome"), state.setback && state.trained ? `Before that: ${words()}` : words());
});

watch(["training", "trained"], () => {
  const run = state.training ?? state.trained;
  $("progress").hidden = !run?.units;
  if (run?.units) draw(run);
  if (state.training?.units && !isInView) $("training").scrollIntoView({ block: "nearest" });
  isInView = Boolean(state.training?.units);
});

$("train").onclick = async () => {
  await saveNames();
  const asked = { recipe: $("recipe").value, poses: arePoses() };
  await command("start_training", asked).catch((problem) => {
    if (asked.poses === null) $("apart").querySelector("input").focus();
    throw problem;
  });
  $("outcome").scrollIntoView({ block: "nearest" });
};
$("stop-training").onclick = () => command("stop_training");

$("recipe").value = remembered("recipe") ?? "";
$("recipe").onchange = () => remember("recipe", $("recipe").value);
for (const radio of $("apart").elements) radio.checked = radio.value === remembered("apart");
$("apart").onchange = ({ target }) => remember("apart", target.value);
