// Files that come in, dropped or chosen.

import { $, chooseFiles, counted, element, Problem, tell } from "./dom.js";
import { fetched, request } from "./server.js";
import { state, update, watch } from "./state.js";

const MOST_PICTURE_MB = 100;

function report(name, { added, faceless, copies, left_out }) {
  if (added === undefined) return "";
  const more = [
    faceless && `${faceless} showed no face`,
    copies && `${copies} had been added already`,
    left_out && `${left_out} could not be used`,
  ];
  return `${name}: ${[`added ${counted(added, "example")}`, ...more.filter(Boolean)].join("; ")}.`;
}

async function loadExamples(file) {
  update({ tab: "teach" });
  return report(file.name, await request("examples", { name: file.name }, file));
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
  request("picture", { name: file.name }, picture).catch(() => {}); // to have it after a reload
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

for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop") useFiles([...event.dataTransfer.files]);
  });
}

watch(["readings"], () => {
  const [first, ...others] = state.readings;
  $("readings").hidden = !first;
  if (!first) return;
  const choice = (words, query) => {
    const onclick = async () => tell(report(first.file, await request("reading", query, "")));
    return element("button", { onclick }, words);
  };
  const ways = state.readings.map(({ classes, count }, number) => {
    const named = classes.slice(0, 6).join(", ") + (classes.length > 6 ? ", …" : "");
    return choice(`${named} (${counted(count, "picture")})`, { number });
  });
  const question = others.length ? "Which are its classes?" : "Are these its classes?";
  $("readings-words").textContent = `${first.file} can be read in more than one way. ${question}`;
  $("readings").lastChild.replaceChildren(...ways, choice("Leave it out", {}));
  $("readings").scrollIntoView({ block: "nearest" });
});

// After a reload.
watch(["online"], async () => {
  const name = state.kept_picture;
  if (state.online && name && !state.picture) {
    update({ picture: new File([await fetched("picture")], name) });
  }
});
