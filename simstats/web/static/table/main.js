// The patience table. A `play` is what the browser keeps of a game; a `scene` is what it shows.

import { Channel } from "../channel.js";
import { byId, copyOnClick, fill, html } from "../dom.js";
import { Form } from "../form.js";
import { Board } from "./board.js";
import { showRecord } from "./ladder.js";
import { drawAdvice, drawPanel, drawTried } from "./panel.js";
import { lessonsOf, summaryOf } from "./review.js";
import { forgetRecord, linkTo, newPlay, playAt, randomDeal, save, tally } from "./storage.js";

const showing = new Channel("table/show", byId("status"), "Setting the table");
const advising = new Channel("table/chances", byId("chances-status"), "Weighing each move");
const reviewing = new Channel("table/review", byId("review-status"), "Going over your moves");
const board = new Board(byId("board"), { onTry, onLay: lay });
let play, scene, form;

function request({ game, settings, deal, stack, moves, resigned }) {
  return { game, settings, deal, stack, moves, resigned };
}

const nextDeal = () => (play.deal === null ? null : randomDeal());

/** Go on to a game, if the server accepts it. */
async function sit(wanted, onRefusal) {
  const answer = await showing.ask(request(wanted), { onRefusal });
  if (!answer) return false;
  const { game, settings, deal, won, outcome } = (scene = answer);
  play = { ...wanted, game, settings, deal, wasOver: wanted.wasOver || Boolean(outcome) };
  save(play, won);
  history.replaceState(null, "", linkTo(play));
  advising.cancel();
  reviewing.cancel();
  for (const id of ["chances", "review", "verdict", "summary"]) fill(byId(id));
  byId("review-section").hidden = true;
  byId("undo").disabled = !play.steps.length;
  byId("resign").disabled = !play.moves.length;
  drawPanel(scene, (tile) => add("stack", tile));
  board.show(scene);
  showRecord(play, tally(play));
  if (outcome) review();
  return true;
}

function add(list, item) {
  sit({ ...play, [list]: [...play[list], item], steps: [...play.steps, list] });
}

function onTry(move, chance) {
  byId("lay").disabled = !move;
  byId("turn").disabled = !board.canTurn;
  drawTried(scene, move, chance);
}

function lay() {
  if (board.tried) add("moves", board.tried.placement);
}

function undo() {
  const list = play.steps.at(-1);
  if (play.resigned) return sit({ ...play, resigned: false, helped: true });
  if (!list) return;
  // In a real deal it mends a slip of the finger. Otherwise the player has seen what comes next.
  const helped = play.helped || play.deal !== null || play.wasOver;
  sit({ ...play, [list]: play[list].slice(0, -1), steps: play.steps.slice(0, -1), helped });
}

async function askForChances() {
  const advice = scene.moves.length && (await advising.ask(request(play)));
  if (!advice) return;
  play.helped = true;
  save(play, false);
  drawAdvice(scene, advice, (move) => board.try(move));
  board.showChances(advice.moves);
}

async function review() {
  const found = await reviewing.ask(request(play));
  if (!found) return;
  fill(byId("verdict"), html("p", { class: "answer" }, found.findings[0]));
  fill(byId("summary"), summaryOf(found));
  fill(byId("review"), lessonsOf(found, scene));
  byId("review-section").hidden = false;
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("rules").open) return;
  const isOnControl = event.target.closest("button, a, summary");
  const step = (direction) => {
    if (!scene.waiting) return board.step(direction);
    const tiles = [...byId("stack").querySelectorAll(":enabled")];
    tiles.at((tiles.indexOf(event.target) + direction) % tiles.length).focus();
  };
  const action = {
    arrowright: () => step(1),
    arrowleft: () => step(-1),
    r: () => board.turn(),
    enter: !isOnControl && lay,
    escape: () => board.try(null),
    u: undo,
    c: askForChances,
  }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  byId("board").focus({ preventScroll: true });
  action();
}

async function dealUnderNewRules(event) {
  event.preventDefault();
  const { game, deal, ...settings } = form.values;
  const onRefusal = (refusal) => form.blame(refusal) || byId("rules").close();
  if (await sit(newPlay({ game, settings }, deal.trim() || nextDeal()), onRefusal)) {
    byId("rules").close();
  }
}

const CLICKS = {
  lay,
  undo,
  turn: () => board.turn(),
  ask: askForChances,
  resign: () => sit({ ...play, resigned: true }),
  deal: () => sit(newPlay(play, randomDeal())),
  follow: () => sit(newPlay(play, null)),
  another: () => sit(newPlay(play, nextDeal())),
  again: () => sit({ ...newPlay(play, play.deal, play.stack), id: play.id }),
  "close-rules": () => byId("rules").close(),
  "open-rules"() {
    form.show({ game: play.game, ...scene.rules, deal: "" });
    form.blame();
    byId("rules").showModal();
  },
  forget() {
    if (!confirm("Forget your record under these rules?")) return;
    forgetRecord(play);
    sit(newPlay(play, nextDeal()));
  },
};

/** Sit down to the deal that the address names, or else to the last one, or else to a new one. */
async function resume(game) {
  let objection = "";
  if (await sit(playAt(location.search, game), ({ error }) => (objection = error))) return true;
  const fresh = newPlay({ game, settings: {} }, randomDeal());
  if (!(await sit(playAt("", game), () => true)) && !(await sit(fresh))) return false;
  fill(byId("status"), html("p", { class: "warning" }, `That deal cannot be opened. ${objection}`));
  return true;
}

const about = await new Channel("table/form", byId("status"), "Starting").ask({});
if (about && (await resume(about.games[0]))) {
  form = new Form(byId("fields"), about.fields);
  for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
  byId("rules").addEventListener("submit", dealUnderNewRules);
  copyOnClick(byId("link"), () => location.href);
  addEventListener("keydown", onKey);
}
