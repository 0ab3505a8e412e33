// "Why that answer?", for the user's picture and the model as Inside shows it.

import { $, element, figure } from "./dom.js";
import { barChart, canvas, filled, tiled } from "./drawing.js";
import { labelled, subject } from "./inside.js";
import { asker, command } from "./server.js";
import { state, watch } from "./state.js";

const lamps = element("div");
let levels = [];

const say = (words, ...more) =>
  $("why").replaceChildren(element("p", { className: "faint" }, words), ...more);

const ask = asker($("why"), ({ problem, unsuited, face, picture, input, evidence, hidden }) => {
  const { name, number } = state.model;
  if (problem) return say(problem);
  if (unsuited) {
    const anyway = element(
      "button",
      { onclick: () => command("try_anyway", { number }) },
      "Try anyway",
    );
    return say(
      `${name} knows only the CMU pictures, so its answer to this one would be a guess.`,
      anyway,
    );
  }
  if (!face) return say(`${name} finds no face in ${state.picture.name}.`);
  say(
    `${state.picture.name}, read by ${name}${$("epochs").hidden ? "" : ` ${$("epoch-words").value}`}.`,
    tiled([
      figure("Picture", element("img", { src: picture, alt: "Your picture" })),
      figure("Input", canvas(input)),
      figure("Evidence", element("img", { src: evidence, alt: "Evidence" })),
    ]),
    element("p", {}, `Green speaks for “${face.direction}”, and red against it.`),
    element(
      "small",
      {},
      "The input is faded in from plain grey, to see which pixels build the answer up.",
    ),
    barChart(face.scores),
    lamps,
  );
  levels = hidden;
  showLamps();
});

/** In the order of the tiles beside them, and with the same labels. */
function showLamps() {
  const lamp = (unit) => filled(element("span", {}, labelled(unit)), levels[unit.number] ?? 0);
  const how = state.model.gives_angles ? "as they fire" : "by their part in this answer";
  const units = element("div", { className: "units" }, ...(state.units ?? []).map(lamp));
  lamps.replaceChildren(...(state.units ? [figure(`Hidden units, lit ${how}`, units)] : []));
}

watch(["units"], showLamps);

watch(["model", "picture"], () =>
  say(state.picture ? "Working it out…" : "Drop a picture anywhere to see what decided it."),
);

// In a narrow window the card is below the units.
watch(["picture"], () => {
  const below = $("why-card").getBoundingClientRect().top > innerHeight / 2;
  if (state.picture && below) $("why-card").scrollIntoView();
});

watch(["model", "picture", "epoch", "tab"], () => {
  const { picture, tab } = state;
  ask(picture && tab === "inside" && "explain", { ...subject(), name: picture?.name }, picture);
});
