// Tantrix tiles in SVG, from the shapes that the server sends. Its unit is a tile's width.

import { svg } from "../dom.js";

export const UNIT = 100; // browsers draw very small fonts badly, however far they are scaled up

const points = (list, scale = 1) =>
  list.map((point) => point.map((value) => value * UNIT * scale).join(",")).join(" ");

export const moved = ([x, y]) => `translate(${x * UNIT} ${y * UNIT})`;

export const sameCell = (one, other) => one[0] === other[0] && one[1] === other[1];

export const hexagon = (faces, scale, attributes) =>
  svg("polygon", { points: points(faces[1].outline, scale), ...attributes });

export function tileShape(faces, { tile, at = [0, 0], turn = 0 }, kind = "") {
  const { lines, number_at } = faces[tile];
  return svg(
    "g",
    { class: `tile ${kind}`, transform: `${moved(at)} rotate(${turn})` },
    hexagon(faces, 1, { class: "face" }),
    lines.map(([line, stroke, width]) =>
      svg("polyline", { points: points(line), stroke, "stroke-width": width * UNIT }),
    ),
    svg("text", { transform: `${moved(number_at)} rotate(${-turn})` }, String(tile)),
    kind && hexagon(faces, 1, { class: "rim" }),
  );
}

export const tileIcon = (faces, tile, turn = 0) =>
  svg(
    "svg",
    { viewBox: "-58 -58 116 116", role: "img", "aria-label": `Tile ${tile}` },
    tileShape(faces, { tile, turn }),
  );

/** The middle and size of the box around some tiles, with a margin in tiles. */
export function frameOf(tiles, margin) {
  const [[x, width], [y, height]] = [0, 1].map((axis) => {
    const values = tiles.length ? tiles.map(({ at }) => at[axis]) : [0];
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return [((low + high) / 2) * UNIT, (high - low + 2 * margin) * UNIT];
  });
  return { x, y, width, height };
}
