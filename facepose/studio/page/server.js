// This tab's session on the server, and the state that it last reported.

import { tell } from "./dom.js";

export const state = {};
export const socket = new WebSocket(
  `ws://${location.host}/frames?session=${sessionStorage.session ?? ""}`,
);
const watchers = [];

socket.onclose = () => tell("The studio has stopped. Start it again, then reload this page.", 0);
await new Promise((opened) => {
  socket.onmessage = ({ data }) => opened((sessionStorage.session = JSON.parse(data).session));
});

export const address = (path) => `/api/${sessionStorage.session}/${path}`;
export const onState = (watcher) => watchers.push(watcher);

export async function request(path, body) {
  const response = await fetch(address(path), body && { method: "POST", body });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export async function refresh(path = "state", body = undefined) {
  Object.assign(state, await request(path, body));
  watchers.forEach((watcher) => watcher());
}

export const command = (name, values = {}) => refresh(`do/${name}`, JSON.stringify(values));
export const upload = (path, file) => refresh(`${path}?name=${encodeURIComponent(file.name)}`, file);
