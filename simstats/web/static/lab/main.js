// The rule lab. `rules` is what the browser keeps: an edition, a player count and the changes.

import { Channel } from "../channel.js";
import { byId, copyOnClick, fill, html, kept, keyEntry } from "../dom.js";
import { Form } from "../form.js";
import { distribution } from "./distributions.js";
import { cancelMatch, showMatch } from "./match.js";
import { aspectCard, measuresTable } from "./scorecard.js";

const PATIENCE_MS = 400; // for a first estimate, before a newer change takes its place
const judging = new Channel("lab/judge", byId("status"), "Playing");
const saving = new Channel("lab/report", byId("file-status"), "Writing the report");
const store = kept("simstats.lab", {});
let about, forms, rules, papers;
let [isAwaited, hasChanged] = [false, false];

const usual = () => about.usual[rules.edition][rules.players];

function showForms() {
  forms.setup.show(rules);
  forms.extras.show(rules);
  forms.options.show(rules.settings, usual());
  byId("reset").hidden = !Object.keys(rules.settings).length;
}

function change(changes) {
  rules = { ...rules, ...changes };
  store.write(rules);
  showForms();
  judge();
}

function changeOption(name, text) {
  const settings = { ...rules.settings, [name]: text };
  if (text === null || text === usual()[name]) delete settings[name];
  change({ settings });
}

/** While a slider moves, each request gets the time for one estimate, and then the latest goes. */
async function judge() {
  if (isAwaited) return void (hasChanged = true);
  [isAwaited, hasChanged] = [true, false];
  let isFirst = true;
  const release = () => {
    if (!isFirst) return;
    isFirst = isAwaited = false;
    if (hasChanged) judge();
    else if (papers) showMatch(rules);
  };
  const timer = setInterval(() => hasChanged && release(), PATIENCE_MS);
  setState("stale");
  setPapers(null);
  cancelMatch();
  saving.cancel();
  await judging.ask(rules, {
    onAnswer(card) {
      if (isFirst) blame();
      draw(card);
      release();
    },
    onRefusal(refusal) {
      const isBeside = blame(refusal);
      const resume = html("button", { class: "link", onclick: judge }, "Try again");
      fill(byId("status"), html("p", { class: "warning" }, refusal.error, " ", !isBeside && resume));
      release();
      return true;
    },
  });
  clearInterval(timer);
}

const blame = (refusal) => Object.values(forms).filter((form) => form.blame(refusal)).length > 0;

function setState(state) {
  if (state !== "stale" || byId("results").dataset.state) byId("results").dataset.state = state;
  byId("save-report").disabled = state !== "finished";
}

function setPapers(found) {
  papers = found;
  byId("save-rules").disabled = byId("copy").disabled = !papers;
  if (papers) byId("command").textContent = papers.command;
}

function draw(card) {
  setState(card.finished ? "finished" : "sharpening");
  setPapers(card.papers);
  judging.doing = card.doing;
  for (const id of ["topic", "headline", "method", "sampled"]) byId(id).textContent = card[id];
  fill(
    byId("key"),
    keyEntry("var(--own)", card.label),
    card.baseline && keyEntry("var(--baseline)", card.baseline),
  );
  fill(byId("exploits"), card.warnings.map((text) => html("p", { class: "warning" }, text)));
  fill(byId("aspects"), card.aspects.map(aspectCard));
  fill(byId("measures"), measuresTable(card.measures));
  fill(byId("distributions"), card.distributions.map(distribution));
}

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

about = await new Channel("lab/form", byId("status"), "Starting").ask({});
if (about) {
  const onChange = (name, text) => change({ [name]: text });
  forms = {
    setup: new Form(byId("setup"), about.setup, onChange),
    extras: new Form(byId("extras"), about.extras, onChange),
    options: new Form(byId("options"), about.options, changeOption),
  };
  const saved = store.read();
  rules = about.usual[saved.edition]?.[saved.players] ? saved : about.start;
  byId("find").addEventListener("input", ({ target }) => forms.options.filter(target.value));
  byId("reset").addEventListener("click", () => change({ settings: {} }));
  byId("save-rules").addEventListener("click", () => download(papers.rule_file));
  byId("save-report").addEventListener("click", async () => {
    const report = await saving.ask(rules);
    if (report) download(report);
  });
  copyOnClick(byId("copy"), () => papers.command);
  change({});
}
