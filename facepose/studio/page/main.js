// The tabs and the choice of model. Each view, once imported, watches the state for itself.

import "./calibration.js";
import "./files.js";
import "./keeping.js";
import "./live.js";
import "./recording.js";
import "./training.js";
import "./why.js";
import { startCamera } from "./camera.js";
import { $, Problem, tell } from "./dom.js";
import { command, connect } from "./server.js";
import { state, update, watch } from "./state.js";

const TABS = ["live", "teach", "inside"];

function showTab() {
  document.body.dataset.tab = sessionStorage.tab = state.tab;
  for (const name of TABS) {
    const chosen = name === state.tab;
    $(name).hidden = !chosen;
    Object.assign($(`tab-${name}`), { ariaSelected: chosen, tabIndex: chosen ? 0 : -1 });
  }
}

TABS.forEach((tab, i) => {
  $(`tab-${tab}`).onclick = () => {
    tell("");
    update({ tab });
    showTab();
  };
  $(`tab-${tab}`).onkeydown = ({ key }) => {
    const next = $(`tab-${TABS[(i + 3 + { ArrowRight: 1, ArrowLeft: -1 }[key]) % 3]}`);
    next?.click();
    next?.focus();
  };
});

const showModel = () => ($("model").value = state.model.number);

watch(["tab"], showTab);
watch(["models"], () =>
  $("model").replaceChildren(...state.models.map((name, i) => new Option(name, i))),
);
watch(["models", "model"], showModel);

$("model").onchange = () =>
  command("choose_model", { number: Number($("model").value) }).catch((problem) => {
    showModel();
    throw problem;
  });
$("close-message").onclick = () => tell("");
$("restart").textContent = `facepose studio --port ${location.port}`;

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Problem)) return;
  event.preventDefault();
  tell(event.reason.message);
});

update({ tab: sessionStorage.tab ?? "live" });
showTab();
connect();
startCamera();
