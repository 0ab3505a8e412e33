// This tab's session on the server. State and answers arrive in order, over one WebSocket.

import { $, element, Problem, tell } from "./dom.js";
import { state, update } from "./state.js";

const MOST_REMEMBERED = 50;
const OFFLINE = "That was not done, because the studio is not running.";
let socket;
let lastCommand = Promise.resolve();

// The browser stores the keys of its sessions and nothing else. The work stays with the server.
const earlierSessions = () => JSON.parse(localStorage.sessions ?? "[]");

export function connect() {
  const query = new URLSearchParams({ session: sessionStorage.session ?? "" });
  earlierSessions().forEach((key) => query.append("earlier", key));
  socket = new WebSocket(`ws://${location.host}/frames?${query}`);
  socket.onmessage = ({ data }) => hear(JSON.parse(data));
  socket.onclose = async () => {
    $("offline").hidden = false;
    update({ online: false, answer: null, recording: false, training: null });
    // A browser waits ever longer between failed WebSockets, but not between requests.
    while (!(await fetch("icon.svg").catch(() => null))?.ok) await pause();
    await pause();
    connect();
  };
}

const pause = () => new Promise((wake) => setTimeout(wake, 250));

function hear({ session, origin, closed, state: news, answer }) {
  if (session) {
    const restarted = sessionStorage.session && origin === "new";
    const keys = new Set([session, ...earlierSessions()]);
    sessionStorage.session = session;
    localStorage.sessions = JSON.stringify([...keys].slice(0, MOST_REMEMBERED));
    $("offline").hidden = true;
    tell("");
    if (restarted) tell("The studio was started again, so it is empty. Load what you had saved.");
    if (origin === "closed tab") tell("Your work from the tab that you closed is back.");
    Object.assign(news, { online: true, closed });
  }
  if (news?.model) update({ answer: null }); // it was another model's
  if (news) update(news);
  if (answer) dispatchEvent(new CustomEvent("answer", { detail: answer }));
}

export const sendFrame = (bytes) => socket.send(bytes);

export const address = (path, query = {}) =>
  `/api/${sessionStorage.session}/${path}?${new URLSearchParams(query)}`;

async function respond(path, query, body, signal) {
  if (!state.online) throw new Problem(OFFLINE);
  const options = { signal, ...(body !== undefined && { method: "POST", body }) };
  const response = await fetch(address(path, query), options).catch(() => {
    const file = body instanceof File && state.online;
    throw new Problem(file ? `${body.name}: could not be read. Is it a folder?` : OFFLINE);
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Problem(error ?? "Something went wrong in the studio. Its terminal says what.");
}

export const request = async (...asked) => (await respond(...asked)).json();

/** Commands are carried out in the order in which the user gave them. */
export async function command(name, values = {}) {
  const done = lastCommand.then(() => {
    tell("");
    return request(`do/${name}`, {}, JSON.stringify(values));
  });
  lastCommand = done.catch(() => {});
  await done;
}

export const fetched = async (path, query) => (await respond(path, query)).blob();

export async function download(path, query, name) {
  tell("");
  const href = URL.createObjectURL(await fetched(path, query));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A way to fill `holder` from the server. Each call cancels the one before, so an answer is drawn
 * only if it is to the latest question. `draw` gets the answer, or else `{problem}`.
 */
export function asker(holder, draw) {
  let asking;
  return async (path, query, body) => {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    holder.ariaBusy = Boolean(path);
    if (!path) return;
    const answer = await request(path, query, body, signal).catch(({ message }) => ({
      problem: message,
    }));
    if (signal.aborted) return;
    holder.ariaBusy = false;
    draw(answer);
  };
}
