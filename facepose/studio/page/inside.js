// The Inside view: the units of one hidden layer, and one of them closely.

import { $, counted, element, figure, remember, remembered } from "./dom.js";
import { barChart, canvas, tiled } from "./drawing.js";
import { asker } from "./server.js";
import { state, update, watch } from "./state.js";

let layer = null; // the server's answer
let kind = "portraits";
let chosen = null; // a unit's number
let sliding;

/** The model, and the epoch unless it is the one that was saved. */
export function subject() {
  const { number, epochs, saved_epoch } = state.model;
  const epoch = epochs[$("epoch").value];
  return epoch === saved_epoch ? { model: number } : { model: number, epoch };
}

function show(answer) {
  layer = answer.units ? answer : null;
  const { how, tiles } = layer?.[kind] ?? {};
  $("how").textContent = answer.problem ?? how ?? "";
  $("units").className = `tiles ${kind}`;
  $("units").replaceChildren(
    ...(layer?.units ?? []).map((unit, i) => unitButton(unit, canvas(tiles, i))),
  );
  $("unit").hidden = !layer;
  const isLast = $("layer").selectedIndex === state.model.layers.length - 1;
  update({ units: (isLast && layer?.units) || null });
  if (layer)
    choose(layer.units.some(({ number }) => number === chosen) ? chosen : layer.units[0].number);
}

export const labelled = ({ number, speaks_for }) => `${number + 1} ${speaks_for}`;

function unitButton(unit, picture) {
  const { number } = unit;
  const ariaLabel = `Layer ${Number($("layer").value) + 1}, unit ${number + 1}`;
  const onclick = () => choose(number);
  return element("button", { ariaLabel, onclick }, picture, element("small", {}, labelled(unit)));
}

function choose(number) {
  chosen = number;
  remember("inside", { model: state.model.name, layer: $("layer").value, kind, chosen });
  const place = layer.units.findIndex((unit) => unit.number === number);
  const { speaks_for, importance, feeds, best } = layer.units[place];
  const buttons = [...$("units").children];
  buttons.forEach((one, i) =>
    Object.assign(one, { ariaPressed: i === place, tabIndex: i === place ? 0 : -1 }),
  );
  const own = [
    ["Portrait", layer.portraits],
    ["Weights", layer.weights],
  ].filter(([, drawn]) => drawn);
  const role = speaks_for ? `Speaks for “${speaks_for}”.` : "Speaks for no class.";
  $("unit-pictures").replaceChildren(
    ...own.map(([words, { tiles }]) => figure(words, canvas(tiles, place))),
  );
  $("unit-name").textContent = buttons[place].ariaLabel;
  $("unit-role").textContent =
    `${role} It does ${(100 * importance).toFixed(1)}% of this layer's work.`;
  $("unit-more").replaceChildren(
    figure("What excites it most", tiled(best.map((n) => canvas(layer.windows, n)))),
    figure(
      "Its strongest weights onwards",
      barChart(feeds, Math.max(...feeds.map(([, w]) => Math.abs(w)))),
    ),
  );
}

const ask = asker($("layer-view"), show);

function askForLayer() {
  if (!state.model.layers.length) return show({ problem: "This model has no hidden units." });
  const query = { ...subject(), layer: $("layer").value, ...($("own").checked && { own: "" }) };
  ask(state.tab === "inside" && "layer", query);
}

function showKind(wanted) {
  kind = wanted;
  for (const button of $("kind").children) button.ariaPressed = button.value === kind;
}

/** What is on show is about to be about something else. */
function startAfresh(unit = null) {
  ask(null);
  chosen = unit;
  show({});
  askForLayer();
}

function nameEpoch() {
  const { epochs, saved_epoch } = state.model;
  const epoch = epochs[$("epoch").value];
  $("epoch-words").value = `after epoch ${epoch}${epoch === saved_epoch ? ", as saved" : ""}`;
}

watch(["model"], () => {
  const { name, whose, gives_angles, layers, epochs, saved_epoch } = state.model;
  const before = remembered("inside")?.model === name ? remembered("inside") : null;
  const options = layers.map(
    (one) => new Option(`${one.number + 1}: ${counted(one.units, "unit")}`, one.number),
  );
  $("layer").replaceChildren(...options);
  $("layer").selectedIndex = layers.length - 1;
  if (before) $("layer").value = before.layer;
  $("whose").textContent = whose;
  $("outputs-words").hidden = !gives_angles;
  $("epochs").hidden = epochs.length < 2;
  $("no-epochs").hidden = epochs.length >= 2;
  Object.assign($("epoch"), { max: epochs.length - 1, value: epochs.indexOf(saved_epoch) });
  nameEpoch();
  showKind(before?.kind ?? (layers.at(-1)?.as_faces ? "weights" : "portraits"));
  startAfresh(before?.chosen);
});

watch(["classes"], () => {
  const wasUsed = $("own").checked;
  $("own").disabled = !state.classes.some((group) => group.examples.length);
  $("own").checked &&= !$("own").disabled;
  if (wasUsed) askForLayer();
});

watch(["tab", "epoch"], askForLayer);

$("own").onchange = () => {
  showKind("portraits");
  askForLayer();
};
$("layer").onchange = () => {
  if ($("layer").selectedIndex > 0) showKind("portraits"); // only the first is on the pixels
  startAfresh();
};
for (const button of $("kind").children) {
  button.onclick = () => {
    showKind(button.value);
    if (layer?.[kind]) return show(layer);
    if (kind === "weights") $("layer").selectedIndex = 0;
    startAfresh();
  };
}
$("epoch").oninput = () => {
  nameEpoch();
  $("layer-view").ariaBusy = $("why").ariaBusy = true;
  clearTimeout(sliding);
  sliding = setTimeout(() => update({ epoch: subject() }), 50);
};

// One tab stop for all the units: the arrow keys move among them.
$("units").onkeydown = (event) => {
  const across = getComputedStyle($("units")).gridTemplateColumns.split(" ").length;
  const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: across, ArrowUp: -across }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...$("units").children];
  const next = buttons[buttons.indexOf(event.target) + step];
  next?.click();
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
};
