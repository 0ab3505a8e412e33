// The Teach view's second step: the score, the learning curve, and the units as they form.

import { saveNames } from "./classes.js";
import { $, setText } from "./dom.js";
import { canvases } from "./drawing.js";
import { command } from "./server.js";
import { state, watch } from "./state.js";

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
});

$("train").onclick = async () => {
  await saveNames();
  await command("start_training", { recipe: $("recipe").value });
  $("outcome").scrollIntoView({ block: "nearest" });
};
$("stop-training").onclick = () => command("stop_training");
