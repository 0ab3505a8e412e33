// Guided capture: the cue over the preview, and what each recording kept.

import { isWatching } from "./camera.js";
import { saveNames } from "./classes.js";
import { $, Problem, setText } from "./dom.js";
import { command } from "./server.js";
import { state, update, watch } from "./state.js";
import { arePoses } from "./training.js";

async function record(classes) {
  if (!state.camera)
    throw new Problem("Recording needs a camera. You can load a zip of pictures instead.");
  await saveNames();
  update({ still: null });
  await command("start_lesson", { classes, poses: arePoses() ?? true });
  $("stage").scrollIntoView({ block: "nearest" });
}

watch(["recording", "answer"], () => {
  const cue = state.answer?.cue;
  $("cue").hidden = !state.recording;
  $("cue").classList.toggle("capturing", Boolean(cue?.capturing));
  setText($("cue-words"), cue?.words ?? "Waiting for the camera…");
});

watch(["recording", "recorded", "classes"], () => {
  for (const button of document.querySelectorAll(".record")) button.disabled = state.recording;
  $("record-all").disabled ||= !state.classes.length;
  setText($("recorded"), state.recorded);
});

watch(["camera", "still", "tab"], () => {
  if (!state.recording || isWatching()) return;
  command("stop_lesson", {
    cause: state.camera ? "You left the camera's view." : "The camera stopped.",
  });
});

$("record-all").onclick = () => record(state.classes.map((group) => group.number));
$("classes").addEventListener(
  "click",
  ({ target }) => target.matches(".record") && record([Number(target.value)]),
);
$("stop-recording").onclick = () => command("stop_lesson");
