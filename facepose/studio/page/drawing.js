// The server's numbers as pictures, bars and lamps.

import { element } from "./dom.js";

export function canvases({ shape: [count, height, width], bytes }) {
  const greys = atob(bytes);
  return Array.from({ length: count }, (_, number) => {
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    pixels.forEach((_, i) => {
      pixels[i] = 0xff000000 | (greys.charCodeAt(number * pixels.length + i) * 0x010101);
    });
    const canvas = element("canvas", { width, height });
    canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
    return canvas;
  });
}

function filled(part, share) {
  part.style.setProperty("--share", `${100 * share}%`);
  return part;
}

export const bars = (values, full = 1) =>
  values.flatMap(([name, value]) => [
    element("span", {}, name),
    filled(element("div", { className: value < 0 ? "bar against" : "bar" }), Math.abs(value) / full),
    element("output", { ariaLive: "off" }, value.toFixed(2)),
  ]);

export function lightLamps(holder, levels) {
  if (holder.children.length !== levels.length) {
    holder.replaceChildren(...levels.map(() => element("i")));
  }
  levels.forEach((level, i) => filled(holder.children[i], level));
  return holder;
}
