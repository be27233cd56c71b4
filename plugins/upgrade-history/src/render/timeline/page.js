"use strict";
// Cluster text reaches the page only through `textContent` and `title`.
const report = JSON.parse(document.getElementById("report").textContent);
const byId = (id) => document.getElementById(id);
const whole = { from: Date.parse(report.from), to: Date.parse(report.to) };
whole.to = Math.max(whole.to, whole.from + 1000);
let view = { ...whole };

const KINDS = { progressing: "Progressing", unavailable: "Not Available", degraded: "Degraded" };
const EXCUSED = ["install", "start-up"];
const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400];
const faulty = new Set(report.findings.map(operatorOf));

function operatorOf(finding) {
  return finding.object.slice(finding.object.indexOf("/") + 1);
}

/** Shows the characters that would hide or reorder text as escapes. */
function visible(text) {
  const hidden = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;
  return text.replace(hidden, (c) => `\\u{${c.charCodeAt(0).toString(16)}}`);
}

function add(parent, tag, className, text) {
  const element = parent.appendChild(document.createElement(tag));
  if (className) element.className = className;
  if (text) element.textContent = visible(text);
  return element;
}

function length(seconds) {
  if (seconds === 0) return "under 1s";
  if (seconds < 1) return `${Math.round(seconds * 1000)}ms`;
  const s = Math.floor(seconds);
  if (s < 60) return `${s}s`;
  if (s < 3600) return `${Math.floor(s / 60)}m${s % 60}s`;
  return `${Math.floor(s / 3600)}h${Math.floor((s % 3600) / 60)}m`;
}

function showDetail(title, parts) {
  const detail = byId("detail");
  detail.replaceChildren();
  detail.hidden = false;
  add(detail, "h2", "", title);
  for (const [line, message] of parts) {
    add(detail, "p", "faint", line);
    if (message) add(detail, "pre", "", message);
  }
}

/** Adds an element over a time, unless that is out of view. Without `to` it is a point. */
function place(track, tag, className, from, to) {
  if ((to ?? from) < view.from || from > view.to) return null;
  const share = (at) => (100 * (Math.min(Math.max(at, view.from), view.to) - view.from)) / (view.to - view.from);
  const element = add(track, tag, className);
  element.style.left = `min(${share(from)}%, 100% - 4px)`;
  if (to !== undefined) element.style.width = `${share(to) - share(from)}%`;
  return element;
}

function explain(element, title, line, message) {
  if (!element) return;
  element.title = visible([title, line, message].filter(Boolean).join("\n").slice(0, 800));
  element.onclick = () => showDetail(title, [[line, message]]);
}

function during(item) {
  const words = { install: "during the install", "start-up": "at start-up", outside: "while no update was running" };
  return item.during === "update" ? `during the update to ${item.update}` : words[item.during];
}

function addRow(className, tag, label) {
  const row = add(byId("lanes"), "div", `row ${className}`);
  return { name: add(row, tag, "name", label), track: add(row, "div", "track") };
}

function drawAxis() {
  const { track } = addRow("axis", "span", `${new Date(view.from).toISOString().slice(0, 10)} UTC`);
  const least = (view.to - view.from) / 8000;
  const step = 1000 * (TICK_SECONDS.find((seconds) => seconds >= least) ?? 86400 * Math.ceil(least / 86400));
  const [start, end] = step >= 216e5 ? [5, 16] : step >= 6e4 ? [11, 16] : step >= 1000 ? [11, 19] : [11, 21];
  for (let at = Math.ceil(view.from / step) * step; at < view.to; at += step) {
    place(track, "span", "tick", at).textContent = new Date(at).toISOString().slice(start, end).replace("T", " ");
  }
}

function drawPeriods() {
  const { track } = addRow("", "span", "cluster");
  for (const period of report.periods) {
    const title = `${period.install ? "Install of" : "Update to"} ${period.version}`;
    const bar = place(track, "button", "period", Date.parse(period.from), period.to ? Date.parse(period.to) : whole.to);
    if (bar) bar.textContent = visible(title);
    explain(bar, title, `${period.from} to ${period.to ?? "now"}`);
  }
}

function drawOperator(operator) {
  const { name, track } = addRow(faulty.has(operator.name) ? "operator faulty" : "operator", "button", operator.name);
  name.title = visible(operator.name);
  name.onclick = () => showChanges(operator);
  track.classList.add("blind");
  if (operator.hasData) place(track, "span", "covered", Date.parse(operator.coveredFrom), Date.parse(operator.coveredTo));
  else if (!operator.spans.length) add(track, "span", "note", "no data");

  for (const gap of report.gaps) {
    const bar = place(track, "button", "gap", Date.parse(gap.from), gap.to ? Date.parse(gap.to) : whole.to);
    const filled = gap.replayed && gap.to ? " (no change was lost)" : "";
    explain(bar, "Gap in the ledger", `${gap.from} to ${gap.to ?? "its end"}${filled}`, gap.reason);
  }
  for (const span of operator.spans) {
    const from = Date.parse(span.from ?? span.to);
    const to = span.to ? Date.parse(span.to) : span.ongoing ? Math.max(whole.to, from) : from;
    const isExcused = span.kind !== "progressing" && EXCUSED.includes(span.during);
    const ends = `${span.from ?? "No start recorded"} to ${span.to ?? (span.ongoing ? "now" : "no recorded end")}`;
    const line = [ends, span.seconds !== null && length(span.seconds), during(span)].filter(Boolean).join(", ");
    const title = `${operator.name}: ${KINDS[span.kind]}${span.status === "Unknown" ? " (Unknown)" : ""}`;
    explain(place(track, "button", span.kind + (isExcused ? " excused" : ""), from, to), title, line, span.message);
  }
  for (const version of operator.versions) {
    const at = version.reportedAt ?? version.reportedBy;
    if (!at) continue;
    const isEarly = version.early && !EXCUSED.includes(version.during);
    const rolledOut = version.levelledAt && `rollout ended at ${version.levelledAt}`;
    const line = [`${version.reportedAt ? "At" : "By"} ${at}`, rolledOut, during(version)].filter(Boolean).join(", ");
    const mark = place(track, "button", isEarly ? "version early" : "version", Date.parse(at));
    explain(mark, `${operator.name} reported version ${version.version}`, line, version.message);
  }
}

function showChanges(operator) {
  const parts = operator.changes.map((change) => {
    const what = change.messageOnly ? "message only" : change.to ? `${change.from ?? ""} to ${change.to}`.trim() : "removed";
    const repeats = change.count > 1 ? `, ${change.count} times until ${change.lastAt}` : "";
    return [`${change.at} ${change.condition}: ${what}${repeats}`, change.message];
  });
  showDetail(`Changes of ${operator.name}`, parts.length ? parts : [[operator.hasData ? "No changes." : "No data."]]);
}

function draw() {
  byId("lanes").replaceChildren();
  if (Number.isNaN(whole.from)) return void add(byId("lanes"), "p", "faint", "No data.");
  drawAxis();
  if (report.periods.length) drawPeriods();
  const words = byId("filter").value.toLowerCase().split(/[\s,]+/).filter(Boolean);
  const isBlank = (operator) => !operator.hasData && !operator.spans.length;
  report.operators
    .filter((operator) => !words.length || words.some((word) => operator.name.toLowerCase().includes(word)))
    .filter((operator) => !byId("only-findings").checked || faulty.has(operator.name))
    .sort((a, b) => isBlank(a) - isBlank(b))
    .forEach(drawOperator);
}

/** Shows this long a time around a moment, as far as it fits in the whole. */
function look(middle, width) {
  width = Math.min(Math.max(width, 500), whole.to - whole.from);
  const from = Math.min(Math.max(middle - width / 2, whole.from), whole.to - width);
  view = { from, to: from + width };
  draw();
}

function move(shift, scale) {
  const width = view.to - view.from;
  look(view.from + width * (0.5 + shift), width * scale);
}

function dragToZoom(down) {
  const track = down.target.closest(".track");
  if (!track || down.button !== 0) return;
  const box = track.getBoundingClientRect();
  const time = (event) => view.from + (view.to - view.from) * Math.min(Math.max((event.clientX - box.left) / box.width, 0), 1);
  const ends = (event) => [time(down), time(event)].sort((a, b) => a - b);
  let selection = null;
  document.onpointermove = (event) => {
    selection?.remove();
    selection = place(track, "span", "selection", ...ends(event));
  };
  document.onpointerup = (event) => {
    document.onpointermove = document.onpointerup = null;
    selection?.remove();
    const [from, to] = ends(event);
    if (Math.abs(event.clientX - down.clientX) > 6) look((from + to) / 2, to - from);
  };
}

function listFindings() {
  const list = byId("findings");
  add(list, "h2", "", report.findings.length ? "Findings" : "No findings");
  for (const finding of report.findings) {
    const card = add(list, "div", "finding");
    add(card, "button", "", `${finding.code}: ${operatorOf(finding)}`).onclick = () => {
      byId("filter").value = operatorOf(finding);
      draw();
    };
    add(card, "p", "", finding.message);
    const evidence = add(card, "ul");
    finding.evidence.forEach((line) => add(evidence, "li", "", line));
  }
  report.errors.forEach((error) => add(list, "p", "", `Error: ${error}`));
  report.skipped.forEach(({ check, reason }) => add(list, "p", "faint", `Skipped ${check}: ${reason}`));
}

byId("summary").textContent = visible(report.summary);
byId("source").textContent = visible(`${report.source}, as of ${report.asOf}`);
byId("filter").oninput = byId("only-findings").onchange = draw;
byId("zoom-in").onclick = () => move(0, 0.5);
byId("zoom-out").onclick = () => move(0, 2);
byId("earlier").onclick = () => move(-0.4, 1);
byId("later").onclick = () => move(0.4, 1);
byId("reset").onclick = () => {
  byId("filter").value = "";
  byId("only-findings").checked = false;
  look(whole.from, Infinity);
};
byId("lanes").onpointerdown = dragToZoom;
listFindings();
draw();
