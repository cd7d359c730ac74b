// The player's time and errors for each kind of deduction.
import { ask, outdate } from "./api.js";
import { h } from "./dom.js";
import { confirmFirst } from "./sheets.js";
import { button, counted } from "./ui.js";

const COLOURS = ["#3b82f6", "#e06c1f", "#1fa35b", "#9d5fe8"];
const [WIDTH, HEIGHT, SMOOTHED] = [320, 110, 5];

/** @param {Progress} history */
function chart({ skills, latest }) {
  const most = Math.ceil(Math.max(...latest.map(({ pace }) => pace), 1));
  const y = (/** @type {number} */ pace) => HEIGHT * (1 - pace / most);
  const rounds = latest.map((each, index) => ({ ...each, x: (WIDTH * (index + 0.5)) / latest.length }));
  const series = skills.map(({ name }, index) => {
    const own = rounds.filter(({ skill }) => skill === name);
    const trend = own.map(({ x }, at) => {
      const recent = own.slice(Math.max(0, at + 1 - SMOOTHED), at + 1);
      return [x, y(recent.reduce((sum, { pace }) => sum + pace, 0) / recent.length)];
    });
    const dots = own.map(({ x, pace, right }) =>
      h("path", { d: `M${x} ${y(pace)}${right ? "h0" : "m-3-3l6 6m0-6l-6 6"}`, "stroke-width": right ? 5 : 2 }),
    );
    return h("g", { stroke: COLOURS[index % COLOURS.length] }, h("polyline", { points: trend.join(" ") }), dots);
  });
  const axis = [0, most].map((pace) => [
    h("path.rule", { d: `M0 ${y(pace)}H${WIDTH}` }),
    h("text", { x: -6, y: y(pace) + 4 }, `${pace} s`),
  ]);
  const label = "Seconds for each deduction, round by round. A cross is an error.";
  return [h("svg.chart", { viewBox: `-34 -8 ${WIDTH + 40} ${HEIGHT + 16}`, "aria-hidden": true }, axis, series), h("p.quiet", label)];
}

/** @param {Progress} history */
export function progress(history) {
  const head = ["Hardest deduction", "Rounds", "Errors", "Seconds each"].map((name) => h("th", name));
  const rows = history.skills.map(({ name, rounds, errors, pace }, index) => {
    const key = h("span.key", { style: `--dot:${COLOURS[index % COLOURS.length]}` }, name);
    return h("tr", h("td", key), h("td", rounds), h("td", errors), h("td", pace.toFixed(1)));
  });
  const forget = () => ask("DELETE", "practice/history").then(() => outdate("practice/history"));
  const askFirst = () =>
    confirmFirst("Forget your history?", "Everyone who uses this app shares it.", `Yes, forget ${counted(history.count, "round")}`, forget);
  const table = h("table", h("tr", head), rows);
  return h(
    "section.card.stack",
    h("h2", "Your progress"),
    table,
    chart(history),
    button("Forget my history", askFirst, { class: "plain" }),
  );
}
