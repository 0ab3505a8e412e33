// The Teach view's second step: the learning curve, and the units as they form.

import { $, element } from "./dom.js";
import { canvases } from "./drawing.js";
import { command, onState, refresh, request, state } from "./server.js";

let following = false;

export function listLeftOut(lines = []) {
  const [summary, list] = $("left-out").children;
  $("left-out").hidden = !lines.length;
  summary.textContent = `${lines.length} left out`;
  list.replaceChildren(...lines.map((line) => element("li", {}, line)));
}

function show({ running, errors, epochs, units, summary, error, left_out }) {
  const doing = errors.length ? "Training…" : "Reading the pictures…";
  $("outcome").textContent = running ? doing : (error ?? summary);
  listLeftOut(left_out);
  const appears = units && $("progress").hidden;
  $("progress").hidden = !units;
  if (!units) return;
  const top = Math.max(...errors);
  const points = errors.map((e, i) => `${(100 * i) / Math.max(epochs - 1, 1)},${100 - (100 * e) / top}`);
  $("curve").firstChild.setAttribute("points", points.join(" "));
  const latest = errors.at(-1)?.toFixed(3) ?? "unknown";
  $("curve-words").textContent = `Error ${latest} after epoch ${errors.length} of ${epochs}`;
  $("forming-words").textContent = units.heading;
  $("forming").replaceChildren(...canvases(units.tiles));
  if (appears) $("training").scrollIntoView({ block: "nearest" });
}

async function follow() {
  following = true;
  try {
    for (let status; (status = await request("training")); ) {
      show(status);
      if (!status.running) break;
      await new Promise((wake) => setTimeout(wake, 80));
    }
  } finally {
    following = false;
  }
}

onState(() => {
  $("train").disabled = state.training;
  $("stop-training").hidden = !state.training;
  if (state.training && !following) follow().then(() => refresh());
});

$("train").onclick = async () => {
  await command("start_training", { recipe: $("recipe").value });
  if (!following) await follow(); // it has ended already
};
$("stop-training").onclick = () => command("stop_training");
