// Everything that the page shows is drawn from `state`. The server's parts arrive in server.js.

import { keepingFocus } from "./dom.js";

export const state = {
  online: null, // null until the first attempt to connect has ended
  tab: null,
  camera: false, // whether it is running
  answer: null, // to the latest frame, and only while that is fresh
  closed: [], // the other closed tabs that hold work
  units: null, // those that Inside shows, if they are of the last hidden layer
  picture: null, // the last one that the user gave
  still: null, // the picture that Live shows in place of the camera
};
const watchers = [];

/** Call `show` whenever one of these parts changes, once the server has been heard from. */
export const watch = (parts, show) => watchers.push({ parts, show });

export function update(news) {
  const first = !state.model;
  const changed = Object.keys(news).filter((part) => news[part] !== state[part]);
  Object.assign(state, news);
  if (!state.model) return;
  keepingFocus(() => {
    for (const { parts, show } of watchers) {
      if (first || parts.some((part) => changed.includes(part))) show();
    }
  });
}
