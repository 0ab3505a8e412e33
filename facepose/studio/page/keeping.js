// Nothing is lost unawares: downloads, what is not saved yet, and the work of closed tabs.

import { saveNames } from "./classes.js";
import { $, element } from "./dom.js";
import { command, download } from "./server.js";
import { state, watch } from "./state.js";

let isSwitching = false;

/** This tab's own work stays with the server, and is listed in turn. */
function switchTo(key) {
  isSwitching = true;
  sessionStorage.session = key;
  location.reload();
}

watch(["classes", "unsaved", "online"], () => {
  $("download-examples").hidden = !state.classes.some((group) => group.examples.length);
  $("unsaved").textContent = state.unsaved.length
    ? `Not saved yet: ${state.unsaved.join(", ")}.`
    : "";
});

watch(["downloads"], () => {
  $("downloads").hidden = !state.downloads.length;
  $("download-words").textContent = `Did your browser save ${state.downloads.join(" and ")}?`;
});

watch(["closed"], () => {
  const item = ({ key, work, unsaved }) => {
    const open = element("button", { onclick: () => switchTo(key) }, "Open");
    return element("li", {}, open, ` ${unsaved ? "Not saved" : "Saved"}: ${work}`);
  };
  $("closed-tabs").hidden = !state.closed.length;
  $("closed-tabs").lastChild.replaceChildren(...state.closed.map(item));
});

watch(["model"], () => ($("discard-model").hidden = !state.model.can_go));

$("download-model").onclick = () =>
  download("model", { model: state.model.number }, state.model.file);
$("download-examples").onclick = async () => {
  await saveNames();
  await download("examples", {}, "examples.zip");
};
$("arrived").onclick = () => command("settle_downloads", { arrived: true });
$("not-arrived").onclick = () => command("settle_downloads", { arrived: false });
$("discard-model").onclick = () => {
  const { name, number, unsaved } = state.model;
  if (!unsaved || confirm(`“${name}” has not been saved. Discard it?`)) {
    command("discard_model", { number });
  }
};

addEventListener("beforeunload", (event) => {
  const holdsWork = state.online && (state.unsaved.length || state.training);
  if (holdsWork && !isSwitching) event.preventDefault();
});
