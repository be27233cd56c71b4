// Draws the lanes for the view.
const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400];
/** The room for one label. A print is narrower than most screens, so there are never many. */
const [TICK_PIXELS, MOST_TICKS] = [72, 7];
const LEGEND = [
  ["covered", "Normal"], ["blind", "Unknown"], ["progressing", "Progressing or updating"], ["draining", "Draining"],
  ["rebooting", "Rebooting"], ["cordoned", "Cordoned or paused"], ["unavailable", "Not Available or NotReady"],
  ["degraded", "Degraded"], ["unavailable excused", "Pale: at install, start-up or reboot"], ["version", "Version reported"],
  ["version early", "Version reported early"], ["deleted", "Deleted"], ["gap", "Gap in the ledger"],
];
const SAME_COLOUR = { updating: "progressing", paused: "cordoned", "not-ready": "unavailable" };

const share = (at) => (Math.min(Math.max(at, view.from), view.to) - view.from) / (view.to - view.from);

function timeAt(track, x) {
  const box = track.getBoundingClientRect();
  return Math.round(view.from + (view.to - view.from) * Math.min(Math.max((x - box.left) / box.width, 0), 1));
}

/** Adds an element over a time, unless that is out of view. Without `to` it is a point. */
function place(track, tag, className, from, to, text) {
  if ((to ?? from) < view.from || from > view.to) return null;
  const element = add(track, tag, className, text);
  element.style.left = tag === "button" ? `min(${100 * share(from)}%, 100% - 5px)` : `${100 * share(from)}%`;
  if (to !== undefined) element.style.width = `${100 * (share(to) - share(from))}%`;
  return element;
}

function drawLegend() {
  const kinds = (bar) => [SAME_COLOUR[bar.kind] ?? bar.kind, bar.isPale && "unavailable excused"];
  const used = new Set(["covered", "blind", ...lanes.flatMap((lane) => lane.bars.flatMap(kinds))]);
  for (const [kind, words] of LEGEND.filter(([kind]) => used.has(kind))) {
    const entry = add(byId("legend"), "span");
    add(entry, "i", kind);
    entry.append(words);
  }
}

function addRow(className, tag, label) {
  const row = add(byId("lanes"), "div", `row ${className}`);
  return { row, name: add(row, tag, "name", label), track: add(row, "div", "track") };
}

/** Gives the width of a track in pixels. */
function drawAxis() {
  const { track } = addRow("axis", "span", `${iso(view.from).slice(0, 10)} UTC`);
  const pixels = track.getBoundingClientRect().width || 600;
  const least = (view.to - view.from) / 1000 / Math.min(Math.max(pixels / TICK_PIXELS, 2), MOST_TICKS);
  const step = 1000 * (TICK_SECONDS.find((seconds) => seconds >= least) ?? 86400 * Math.ceil(least / 86400));
  const [start, end] = step >= 864e5 ? [0, 10] : step >= 216e5 ? [5, 16] : step >= 6e4 ? [11, 16] : step >= 1000 ? [11, 19] : [11, 21];
  // A label that the right edge would cut is left out.
  for (let at = Math.ceil(view.from / step) * step; (1 - share(at)) * pixels > 7 * (end - start); at += step) {
    place(track, "span", "tick", at, undefined, new Date(at).toISOString().slice(start, end).replace("T", " "));
  }
  return pixels;
}

function drawBar(track, lane, bar, index, marked) {
  const isMarked = marked.includes(bar) || (view.lane === lane.id && view.bar === index);
  const className = [bar.kind, bar.isPale && "excused", isMarked && "marked"].filter(Boolean).join(" ");
  const element = place(track, "button", className, bar.from, bar.to, bar.kind === "period" && bar.title);
  if (!element) return;
  if (bar.lacksStart && !bar.isPale) place(track, "span", "unsure before", bar.from, undefined, "?");
  if (bar.lacksEnd && !bar.isPale) place(track, "span", "unsure", bar.to, undefined, "?");
  const inBar = (at) => Math.min(Math.max(at, bar.from), bar.to ?? bar.from);
  element.dataset.key = `${lane.id} ${index}`;
  element.title = visible(`${bar.title}\n${bar.line}`);
  element.onpointermove = (event) => (element.title = visible(tooltip(bar, inBar(timeAt(track, event.clientX)))));
  // A click from the keyboard has no position.
  element.onclick = (event) => choose({ lane: lane.id, bar: index, at: inBar(event.detail ? timeAt(track, event.clientX) : view.from) });
}

function drawCounts(track, lane, pixels) {
  // The newest is always shown, and an earlier one if it has room.
  let room = Infinity;
  for (const { from, label } of lane.counts.filter((it) => view.from <= it.from && it.from <= view.to).reverse()) {
    const [left, width] = [share(from) * pixels, 7 * label.length + 6];
    const isAtEdge = left + width > pixels;
    if (left + width > room) continue;
    place(track, "span", isAtEdge ? "count last" : "count", from, undefined, label);
    room = isAtEdge ? left - width : left;
  }
}

function drawLane(lane, marked, pixels) {
  const isCluster = lane === clusterLane;
  const className = [!isCluster && "lane", lane.isFaulty && "faulty", view.lane === lane.id && "chosen"].filter(Boolean).join(" ");
  const { row, name, track } = addRow(className, isCluster ? "span" : "button", lane.name);
  if (!isCluster) {
    name.dataset.key = lane.id;
    name.onclick = () => choose(view.lane === lane.id && view.bar === null ? {} : { lane: lane.id });
    track.classList.add("blind");
    lane.atRest.forEach(({ from, to }) => place(track, "span", "covered", millis(from), millis(to)));
    const tells = (bar) => bar.to && !["gap", "cordoned", "paused"].includes(bar.kind);
    lane.bars.filter(tells).forEach((bar) => place(track, "span", "known", bar.from, bar.to));
    if (lane.isBlank) add(track, "span", "note", "no data");
    drawCounts(track, lane, pixels);
  }
  lane.bars.forEach((bar, index) => drawBar(track, lane, bar, index, marked));
  if (view.at !== null) place(track, "span", "moment", view.at);
  if (view.lane === lane.id) row.after(detailOf(lane));
}

function drawChart() {
  byId("lanes").replaceChildren();
  if (!report.from) return void add(byId("lanes"), "p", "faint", "No data.");
  const pixels = drawAxis();
  const marked = view.finding === null ? [] : barsOf(report.findings[view.finding]);
  if (clusterLane.bars.length) drawLane(clusterLane, marked, pixels);
  const shown = lanes.filter(isShown);
  shown.forEach((lane, index) => {
    if (lane.group !== shown[index - 1]?.group) add(byId("lanes"), "h3", "group", lane.group);
    drawLane(lane, marked, pixels);
  });
  if (!shown.length) add(byId("lanes"), "p", "faint", "Nothing matches. Press Reset to see all.");
}

