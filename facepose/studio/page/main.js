// The tabs, the choice of model, and dropped files.

import { startCamera } from "./camera.js";
import { $, chooseFile, tell } from "./dom.js";
import { loadExamples } from "./examples.js";
import { explain, showInside } from "./inside.js";
import { showPicture } from "./live.js";
import { address, command, onState, refresh, state, upload } from "./server.js";

const TABS = ["live", "teach", "inside"];

function showTab(chosen) {
  document.body.dataset.tab = sessionStorage.tab = chosen;
  for (const name of TABS) {
    $(name).hidden = name !== chosen;
    Object.assign($(`tab-${name}`), { ariaSelected: name === chosen, tabIndex: name === chosen ? 0 : -1 });
  }
  if (chosen === "inside" && state.models) showInside();
}

function useFile(file) {
  if (/\.(npz|net)$/i.test(file.name)) return upload("model", file);
  if (/\.(zip|tar|tgz|gz|bz2|xz)$/i.test(file.name)) {
    showTab("teach");
    return loadExamples(file);
  }
  if (document.body.dataset.tab === "inside") return explain(file);
  showTab("live");
  return showPicture(file);
}

TABS.forEach((name, i) => {
  $(`tab-${name}`).onclick = () => showTab(name);
  $(`tab-${name}`).onkeydown = ({ key }) => {
    const next = TABS[(i + 3 + { ArrowRight: 1, ArrowLeft: -1 }[key]) % 3];
    if (!next) return;
    showTab(next);
    $(`tab-${next}`).focus();
  };
});

onState(() => {
  const options = state.models.map((name, i) => new Option(name, i, false, i === state.model));
  $("model").replaceChildren(...options);
});
$("model").onchange = () => command("choose_model", { number: Number($("model").value) });
$("open-model").onclick = () => chooseFile((file) => upload("model", file));
$("download-model").href = address("model");

for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop" && event.dataTransfer.files.length) useFile(event.dataTransfer.files[0]);
  });
}
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  tell(event.reason.message);
});

showTab(sessionStorage.tab ?? "live");
await refresh();
startCamera();
