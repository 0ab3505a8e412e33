// The server's numbers as pictures, bars and lamps.

import { element } from "./dom.js";

/** Picture `number` of some tiles, as a canvas. */
export function canvas(tiles, number = 0) {
  const [, height, width] = tiles.shape;
  const greys = (tiles.greys ??= atob(tiles.bytes));
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  pixels.forEach((_, i) => {
    pixels[i] = 0xff000000 | (greys.charCodeAt(number * pixels.length + i) * 0x010101);
  });
  const made = element("canvas", { width, height });
  made.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return made;
}

export const canvases = (tiles) =>
  Array.from({ length: tiles.shape[0] }, (_, n) => canvas(tiles, n));

export const tiled = (parts) => element("div", { className: "tiles" }, ...parts);

export function filled(part, share) {
  part.style.setProperty("--share", `${100 * share}%`);
  return part;
}

/** For pairs of a name and a value. A value that is null has an empty bar and no number. */
export const bars = (values, full = 1) =>
  values.flatMap(([name, value]) => [
    element("span", {}, name),
    filled(
      element("div", { className: value < 0 ? "bar against" : "bar" }),
      Math.abs(value) / full,
    ),
    element("output", { ariaLive: "off" }, value?.toFixed(2) ?? "–"),
  ]);

export const barChart = (values, full) =>
  element("div", { className: "bars" }, ...bars(values, full));

export function lightLamps(holder, levels) {
  if (holder.children.length !== levels.length) {
    holder.replaceChildren(...levels.map(() => element("i")));
  }
  levels.forEach((level, i) => filled(holder.children[i], level));
  return holder;
}
