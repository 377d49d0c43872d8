// The player's record among the built-in players.

import { Channel } from "../channel.js";
import { byId, counted, fill, html } from "../dom.js";

const asking = new Channel("table/record", byId("record-status"), "Counting");
const measuring = new Channel("table/ladder", byId("ladder-status"), "They are playing");
const measured = new Map(); // by rules: the ladders that are not stored
let shown = null;

export async function showRecord({ game, settings }, counts) {
  const key = JSON.stringify({ game, settings });
  if (key !== shown?.key) measuring.cancel();
  const answer = await asking.ask({ game, settings, ...counts });
  if (!answer) return;
  shown = { ...answer, key };
  draw();
}

byId("measure").addEventListener("click", async () => {
  const { key } = shown;
  const onAnswer = ({ ladder }) => {
    measured.set(key, ladder);
    draw();
  };
  byId("measure").hidden = true;
  if (!(await measuring.ask(JSON.parse(key), { onAnswer }))) measured.delete(key);
  draw();
});

function draw() {
  const { you, key } = shown;
  const ladder = measured.get(key) ?? shown.ladder;
  const [own] = you;
  byId("record").textContent = own
    ? `You have won ${own.wins} of ${counted(own.deals, "deal")} without help, which puts your ` +
      `own rate at ${own.range}.`
    : "That depends on the player. Finish a deal, and your own rate joins the ladder.";
  const rows = [...you, ...ladder].sort((one, other) => other.mean - one.mean);
  fill(byId("ladder"), rows.map((row) => rung(row, you.includes(row))));
  byId("measure").hidden = ladder.length > 0;
  byId("forget").hidden = !own;
}

function rung({ name, summary, mean, low, high, text, range, wins, deals, seed }, isOwn) {
  const percent = (share) => `${100 * share}%`;
  const count = counted(deals, "deal");
  const sample = seed === null ? `All ${count}.` : `${count}, seed ${seed}.`;
  return html(
    "li",
    { class: isOwn && "own" },
    html("strong", {}, name),
    html("span", { class: "rate" }, html("b", {}, text), " ", html("small", {}, `(${range})`)),
    html(
      "span",
      { class: "track", "aria-hidden": "true" },
      html("i", { class: "bar", style: { width: percent(mean) } }),
      html("i", { class: "range", style: { left: percent(low), width: percent(high - low) } }),
    ),
    html("span", { class: "note" }, isOwn ? `${wins} of ${count}.` : `${summary} ${sample}`),
  );
}
