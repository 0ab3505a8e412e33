// Files in and out: dropped, chosen and downloaded.

import { saveNames } from "./classes.js";
import { $, chooseFiles, counted, Problem, tell } from "./dom.js";
import { download, request } from "./server.js";
import { state, update, watch } from "./state.js";

const MOST_PICTURE_MB = 100;

async function loadExamples(file) {
  update({ tab: "teach" });
  const { added, left_out } = await request("examples", { name: file.name }, file);
  return `${file.name}: added ${counted(added, "example")}${left_out ? `, and left out ${left_out}` : ""}.`;
}

async function loadModel(file) {
  await request("model", { name: file.name }, file);
}

async function usePicture(file) {
  if (file.size > MOST_PICTURE_MB << 20)
    throw new Problem(`${file.name}: is over the limit of ${MOST_PICTURE_MB} MB`);
  // It is sent again for each model, by when the file may have changed or gone.
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Problem(`${file.name}: could not be read. Is it a folder?`);
  });
  const picture = new File([bytes], file.name);
  update(state.tab === "inside" ? { picture } : { picture, still: picture, tab: "live" });
}

function useFor(file) {
  if (/\.(npz|net)$/i.test(file.name)) return loadModel;
  return /\.(zip|tar|tgz|gz|bz2|xz)$/i.test(file.name) ? loadExamples : usePicture;
}

/** One after another, with a line for each that has something to say. */
async function useFiles(files, chooseUse = useFor) {
  const [first, ...spare] = files.filter((file) => chooseUse(file) === usePicture);
  const lines = spare.length
    ? [`Only ${first.name} is shown. To teach with many pictures, zip their folders.`]
    : [];
  for (const file of files.filter((one) => !spare.includes(one))) {
    tell(`Reading ${file.name}…`);
    lines.push(await chooseUse(file)(file).catch((problem) => problem.message));
  }
  tell(lines.filter(Boolean).join("\n"));
}

const opener = (use, multiple) => () =>
  chooseFiles((files) => useFiles(files, () => use), multiple);

$("open-examples").onclick = opener(loadExamples, true);
$("open-model").onclick = opener(loadModel, true);
$("open-picture").onclick = $("open-why").onclick = opener(usePicture, false);
$("download-model").onclick = () => download("model", { model: state.model.number }, "model.npz");
$("download-examples").onclick = async () => {
  await saveNames();
  await download("examples", {}, "examples.zip");
};

for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop") useFiles([...event.dataTransfer.files]);
  });
}

watch(["classes", "unsaved", "online"], () => {
  $("download-examples").hidden = !state.classes.some((group) => group.examples.length);
  $("unsaved").textContent = state.unsaved.length
    ? `Not saved yet: ${state.unsaved.join(", ")}.`
    : "";
});

addEventListener("beforeunload", (event) => {
  if (state.online && (state.unsaved.length || state.training)) event.preventDefault();
});
