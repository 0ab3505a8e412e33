// Making the user's resting pose count as straight.

import { isWatching } from "./camera.js";
import { $, setText } from "./dom.js";
import { command } from "./server.js";
import { state, watch } from "./state.js";

function words() {
  const { calibration, model, answer, still } = state;
  if (!model.gives_angles) {
    const kept = calibration === "calibrated" ? " Your calibration is kept for those that do." : "";
    return `This model gives no angles to calibrate.${kept}`;
  }
  if (calibration === "waiting") {
    return answer?.face ? "Waiting: look straight ahead and hold still…" : "Waiting for a face…";
  }
  if (calibration !== "calibrated") return "Not calibrated";
  return still ? "The calibration is for the camera, not for this picture." : "Calibrated";
}

watch(["calibration", "model", "answer", "camera", "still", "online", "tab"], () => {
  const waiting = state.calibration === "waiting";
  setText($("calibration"), words());
  $("calibrate").disabled = waiting || !state.model.gives_angles || !isWatching();
  $("cancel-calibration").hidden = !waiting;
  $("reset-calibration").hidden = state.calibration !== "calibrated";
});

// A pose is taken only while the user is looking at it.
watch(["camera", "still", "tab"], () => {
  if (state.online && state.calibration === "waiting" && !isWatching()) command("stop_waiting");
});

$("calibrate").onclick = () => command("calibrate");
$("cancel-calibration").onclick = () => command("stop_waiting");
$("reset-calibration").onclick = () => command("reset_calibration");
