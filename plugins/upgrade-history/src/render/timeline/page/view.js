// What the reader chose. It is kept in the URL's fragment, so that it survives a reload.
const NOTHING_CHOSEN = { finding: null, lane: null, bar: null, at: null };

/** How far the view may go. A finding may be older than the time that is shown at first. */
const limits = report.findings.flatMap(barsOf).reduce(
  (all, { from }) => ({
    from: from < whole.from ? Math.min(all.from, from - 6e4) : all.from,
    to: from > whole.to ? Math.max(all.to, from + 6e4) : all.to,
  }),
  { ...whole },
);

/** From a little before these bars began, until now. */
function timeOf(bars) {
  const began = Math.min(...bars.map((bar) => bar.from));
  return bars.length ? { from: Math.round(began - Math.max((limits.to - began) / 4, 3e5)), to: limits.to } : whole;
}
if (outer) limits.from = Math.min(limits.from, timeOf([clusterLane, ...lanes].flatMap(ongoingBars)).from);

/** A case page opens on its incident, or else on the update that runs. */
function firstTime() {
  if (!outer || !report.from) return whole;
  const bars = incidentLanes.flatMap(ongoingBars);
  return timeOf(bars.length ? bars : ongoingBars(clusterLane));
}

const atFirst = firstTime();
const freshView = () => ({ ...atFirst, filter: "", only: false, ...NOTHING_CHOSEN });
let view = freshView();

/** Shows this long a time around a moment, as far as the limits allow. */
function look(middle, width) {
  width = Math.min(Math.max(Math.round(width), 500), limits.to - limits.from);
  view.from = Math.round(Math.min(Math.max(middle - width / 2, limits.from), limits.to - width));
  view.to = view.from + width;
}

function isShown(lane) {
  const words = view.filter.toLowerCase().split(/[\s,]+/).filter(Boolean);
  const isNamed = !words.length || words.some((word) => lane.name.toLowerCase().includes(word));
  return isNamed && (!view.only || lane.isFaulty);
}

function saveView() {
  const isZoomed = view.from !== atFirst.from || view.to !== atFirst.to;
  const fields = {
    ...view, from: isZoomed ? iso(view.from) : null, to: isZoomed ? iso(view.to) : null,
    filter: view.filter || null, only: view.only ? 1 : null, at: view.at && iso(view.at), incident: null,
  };
  keepInAddress(fields, outer?.place);
}

/** Zooms to what is wrong in a lane now, and chooses it. */
function viewIncident(lane) {
  const [bar] = ongoingBars(lane);
  view = { ...freshView(), lane: lane.id };
  if (bar) Object.assign(view, timeOf([bar]), { bar: lane.bars.indexOf(bar), at: bar.to });
  saveView();
}

/** Takes from the fragment whatever fits this report. */
function loadView() {
  const { fields } = readAddress();
  const incident = laneOf(fields.get("incident"));
  if (incident) return viewIncident(incident);
  const time = (name) => Date.parse(fields.get(name)) || null;
  const index = (name, list) => (/^\d+$/.test(fields.get(name)) && list?.[Number(fields.get(name))] ? Number(fields.get(name)) : null);
  const lane = laneOf(fields.get("lane"));
  view = {
    ...freshView(), filter: fields.get("filter") ?? "", only: fields.has("only"), at: time("at"),
    finding: index("finding", report.findings), lane: lane?.id ?? null, bar: index("bar", lane?.bars),
  };
  const [from, to] = [time("from"), time("to")];
  if (from && from < to) look((from + to) / 2, to - from);
}

