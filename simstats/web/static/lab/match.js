// One sample match, step by step.

import { Channel } from "../channel.js";
import { byId, fill, html, keyEntry, svg } from "../dom.js";

const [UNIT, MARGIN, STEPS_LISTED] = [100, 30, 10];
const playing = new Channel("lab/match", byId("match-status"), "Playing a match");
const slider = byId("step");
let [rules, index, match] = [null, 0, null];

export const cancelMatch = () => playing.cancel();

export async function showMatch(newRules) {
  rules = newRules;
  const answer = await playing.ask({ ...rules, index });
  if (!answer) return;
  match = answer;
  byId("outcome").textContent = match.outcome;
  slider.max = match.steps.length - 1;
  goTo(match.steps.findLastIndex((step) => step.round === 0));
}

byId("other-match").addEventListener("click", () => {
  index += 1;
  showMatch(rules);
});
byId("back").addEventListener("click", () => goTo(+slider.value - 1));
byId("forward").addEventListener("click", () => goTo(+slider.value + 1));
slider.addEventListener("input", () => goTo(+slider.value));

function goTo(at) {
  const step = match?.steps[at];
  if (!step) return;
  slider.value = at;
  slider.setAttribute("aria-valuetext", step.words);
  const round = match.pieces.filter((piece) => match.steps[piece.step].round === step.round);
  const laid = round.filter((piece) => piece.step <= at);
  byId("table").setAttribute("viewBox", frame(round));
  fill(byId("table"), laid.map((piece) => tile(piece, piece === laid.at(-1))));
  const tints = new Map(round.map(({ shape, fill }) => [shape, fill]));
  fill(byId("shapes"), `Round ${step.round + 1}`, [...tints].map(([shape, fill]) => shape && keyEntry(fill, shape)));
  fill(byId("scores"), match.seats.map(({ name, colour }, seat) => keyEntry(colour, `${name}: ${step.scores[seat]}`)));
  const latest = match.steps.slice(Math.max(0, at + 1 - STEPS_LISTED), at + 1).reverse();
  fill(byId("moves"), latest.map(({ words, points }) => html("p", {}, words, html("b", {}, points))));
}

function frame(pieces) {
  const [[x, width], [y, height]] = [0, 1].map((axis) => {
    const values = pieces.flatMap(({ outline }) => outline.map((point) => point[axis] * UNIT));
    return [Math.min(...values) - MARGIN, Math.max(...values) - Math.min(...values) + 2 * MARGIN];
  });
  return [x, y, width, height].join(" ");
}

function tile({ outline, numbers, fill, seat }, isLast) {
  const corners = outline.map((point) => point.map((value) => value * UNIT));
  const [cx, cy] = [0, 1].map((axis) => corners.reduce((sum, point) => sum + point[axis] / 3, 0));
  return [
    svg("polygon", { points: corners.join(" "), fill, class: isLast && "last" }),
    numbers.map(([number, x, y]) => svg("text", { x: x * UNIT, y: y * UNIT }, String(number))),
    svg("circle", { cx, cy, r: 6, fill: match.seats[seat].colour }),
  ];
}
