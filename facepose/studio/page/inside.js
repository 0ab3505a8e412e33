// The Inside view: every hidden unit, one unit closely, and why a picture got its answer.

import { $, chooseFile, element, figure } from "./dom.js";
import { bars, canvases, lightLamps } from "./drawing.js";
import { onState, request, state } from "./server.js";

let shownModel;
let chosen = { layer: 0, unit: 0 };
let explained;
let latest = 0;

const tiles = (parts) => element("div", { className: "tiles" }, ...parts);
const barChart = (values, full) => element("div", { className: "bars" }, ...bars(values, full));
const epoch = () => state.snapshots[$("epoch").value];
const query = (values) => new URLSearchParams(epoch() ? { ...values, epoch: epoch() } : values);

export async function showInside() {
  const turn = ++latest;
  $("epoch-words").value = epoch() ? `after epoch ${epoch()}` : "as saved";
  const layers = await request(`inside?${query({})}`);
  if (turn !== latest) return;
  $("layers").replaceChildren(
    ...layers.map(({ heading, tiles: pictures }, layer) =>
      figure(heading, tiles(canvases(pictures).map((canvas, unit) => unitButton(canvas, layer, unit)))),
    ),
  );
  await showUnit(chosen);
}

function unitButton(canvas, layer, unit) {
  const ariaLabel = `Layer ${layer + 1}, unit ${unit + 1}`;
  const onclick = async () => {
    await showUnit({ layer, unit });
    $("unit").scrollIntoView({ block: "nearest" });
  };
  return element("button", { id: `unit-${layer}-${unit}`, ariaLabel, tabIndex: -1, onclick }, canvas);
}

async function showUnit({ layer, unit }) {
  const [before, now] = [$(`unit-${chosen.layer}-${chosen.unit}`), $(`unit-${layer}-${unit}`)];
  Object.assign(before, { ariaPressed: false, tabIndex: -1 });
  Object.assign(now, { ariaPressed: true, tabIndex: 0 });
  const asked = (chosen = { layer, unit });
  const { feeds, exciting, labels, among } = await request(`inside?${query(asked)}`);
  if (asked !== chosen) return;
  const best = canvases(exciting).map((canvas, i) =>
    element("div", {}, canvas, element("small", {}, labels[i])),
  );
  $("unit").replaceChildren(
    element("h2", {}, now.ariaLabel),
    figure("What it feeds most strongly", barChart(feeds, Math.max(...feeds.map(([, w]) => Math.abs(w))))),
    figure(`What excites it most, among ${among}`, tiles(best)),
  );
}

export async function explain(file) {
  const { face, picture, input, evidence, hidden } = await request("explain", file);
  explained = file;
  $("why").replaceChildren(
    tiles([
      figure("Picture", element("img", { src: picture, alt: "Your picture" })),
      figure("Input", ...canvases(input)),
      figure("Evidence", element("img", { src: evidence, alt: "Evidence", className: "pixels" })),
    ]),
    element("p", {}, `Green speaks for “${face.direction}”, and red against it.`),
    barChart(Object.entries(face.scores)),
    figure("Hidden units", lightLamps(element("div", { className: "lamps" }), hidden)),
  );
  $("why").parentNode.scrollIntoView({ block: "nearest" });
}

onState(() => {
  if (shownModel === state.model) return;
  shownModel = state.model;
  chosen = { layer: 0, unit: 0 };
  $("epochs").hidden = !state.snapshots.length;
  $("epoch").value = $("epoch").max = state.snapshots.length;
  $("layers").replaceChildren();
  if (!$("inside").hidden) showInside();
  if (explained) explain(explained);
});

// One tab stop for hundreds of units: the arrow keys move among them.
$("layers").onkeydown = (event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 10, ArrowUp: -10 }[event.key];
  const units = [...$("layers").querySelectorAll("button")];
  const next = units[units.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.click();
};
$("epoch").oninput = showInside;
$("open-why").onclick = () => chooseFile(explain);
