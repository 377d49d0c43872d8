// What the browser keeps: the latest games, and how each deal ended.

import { kept } from "../dom.js";

const GAMES_KEPT = 20;
const games = kept("simstats.games", []);
const record = kept("simstats.record", {}); // by rules, then by deal: "won", "helped" or "lost"

const rulesOf = ({ game, settings }) => String(new URLSearchParams({ game, ...settings }));
const dealOf = (play) => play.deal ?? play.id;
const resultOf = (play) => record.read()[rulesOf(play)]?.[dealOf(play)];

export const randomDeal = () => String(Math.floor(Math.random() * 1e6));

/** A game that has not begun. With null for a `deal` it follows a real one. */
export function newPlay({ game, settings }, deal, stack = []) {
  // `steps` names the list that each action added to, for undoing.
  return { id: crypto.randomUUID(), game, settings, deal, stack, moves: [], steps: [] };
}

export function linkTo(play) {
  const deal = play.deal === null ? `stack=${play.stack}` : `deal=${play.deal}`;
  return `?${rulesOf(play)}&${deal}`;
}

/** The game that an address asks for: as it was left, if it has been played here. */
export function playAt(search, usualGame) {
  const saved = games.read().find((play) => !search || linkTo(play) === search);
  if (saved) return saved;
  const asked = Object.fromEntries(new URLSearchParams(search));
  const { game = usualGame, deal, stack, ...settings } = asked;
  if (stack === undefined) return newPlay({ game, settings }, deal ?? randomDeal());
  return newPlay({ game, settings }, null, stack.split(",").filter(Boolean).map(Number));
}

/**
 * Keep a game. A deal counts as lost from its first move until it is won, so giving up a bad one
 * does not improve the record. Only a first try without help is a plain win.
 */
export function save(play, won) {
  play.isRepeat ??= resultOf(play) !== undefined;
  const others = games.read().filter((other) => other.id !== play.id);
  games.write([play, ...others].slice(0, GAMES_KEPT));
  if (!play.moves.length || resultOf(play) === "won") return;
  const win = play.helped || play.isRepeat ? "helped" : "won";
  const [all, rules] = [record.read(), rulesOf(play)];
  all[rules] = { ...all[rules], [dealOf(play)]: won ? win : (resultOf(play) ?? "lost") };
  record.write(all);
}

/** The counts under a game's rules, leaving out that game while it is undecided. */
export function tally(play) {
  const results = { ...record.read()[rulesOf(play)] };
  if (!play.isRepeat && !play.wasOver) delete results[dealOf(play)];
  const count = (kind) => Object.values(results).filter((result) => result === kind).length;
  return { deals: Object.keys(results).length, won: count("won"), helped: count("helped") };
}

export function forgetRecord(play) {
  const all = record.read();
  delete all[rulesOf(play)];
  record.write(all);
}
