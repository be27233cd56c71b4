// The report as lanes. A lane has `bars` to draw, and `changes` to list. A bar's `code` is that of
// the finding that it belongs to, and its `messages` each have the time from which they held.
const whole = { from: millis(report.from), to: Math.max(millis(report.to), millis(report.from) + 1000) };

const STATES = {
  progressing: "Progressing", unavailable: "Not Available", degraded: "Degraded", "not-ready": "NotReady",
  draining: "Draining", updating: "Updating", rebooting: "Rebooting", cordoned: "Cordoned", paused: "Paused",
};
const CONDITIONS = { progressing: "Progressing", unavailable: "Available", degraded: "Degraded" };
const OPERATOR_CODES = { unavailable: "available-flapped", degraded: "went-degraded" };
const EXCUSED = ["install", "start-up"];

function during(item) {
  const words = { install: "during the install", "start-up": "at start-up" };
  return item.during === "update" ? `during the update to ${item.update}` : words[item.during];
}

function spanBar(name, span, from, to) {
  const start = span.from ? `From ${clock(from)}` : "From an unknown time";
  const end = span.to ? `to ${clock(to)}` : span.ongoing ? "until now" : "with no recorded end";
  const isWhole = span.from && (span.to || span.ongoing);
  const line = [`${start} ${end}`, isWhole && length((to - from) / 1000), during(span)].filter(Boolean).join(", ");
  const title = `${name}: ${STATES[span.kind]}${span.status === "Unknown" ? " (Unknown)" : ""}`;
  return { kind: span.kind, from, to, title, line, isOngoing: span.ongoing, lacksStart: !span.from, lacksEnd: !span.to && !span.ongoing };
}

const timesOf = (change) => [...new Set([change.at, ...(change.alsoAt ?? []), change.lastAt])].map(millis);

/** An object dates its status, but its message may be newer. */
const isFromObject = ({ source, from, messageOnly }) => !messageOnly && (source === "snapshot" || (source === "ledger" && !from));

/** The messages of a condition while one of its spans lasted. */
function spanMessages(operator, span, from, to) {
  const messages = operator.changes
    .filter((change) => change.condition === CONDITIONS[span.kind] && change.message)
    .flatMap((change) => timesOf(change).map((at) => ({ at, change, message: change.message })))
    // The change that ends a span has the message of what follows.
    .filter(({ at, change }) => from <= at && (at < to || (at === to && (!span.to || (at === from && change.to === span.status)))))
    .map(({ at, change, message }) => ({ at, message, isUndated: isFromObject(change) }))
    .sort((a, b) => a.at - b.at);
  return messages.length || !span.message ? messages : [{ at: from, message: span.message, isUndated: true }];
}

function operatorLane(operator) {
  const bars = operator.spans.map((span) => {
    const from = millis(span.from ?? span.to);
    const to = millis(span.to) ?? (span.ongoing ? Math.max(millis(report.asOf), from) : from);
    const isExcused = span.kind !== "progressing" && EXCUSED.includes(span.during);
    // What an install has not got past yet may be what stops it.
    const isPale = isExcused && !span.ongoing;
    const messages = () => spanMessages(operator, span, from, to);
    return { ...spanBar(operator.name, span, from, to), isPale, code: !isExcused && OPERATOR_CODES[span.kind], messages };
  });
  for (const version of operator.versions) {
    const at = millis(version.reportedAt ?? version.reportedBy);
    if (at === null) continue;
    const isEarly = version.early && !EXCUSED.includes(version.during);
    const ended = version.levelledAt && `rollout ended at ${clock(millis(version.levelledAt))}`;
    bars.push({
      kind: isEarly ? "version early" : "version", from: at, reaches: millis(version.levelledAt),
      code: isEarly && "version-reported-early", version: version.version, note: version.message,
      title: `${operator.name} reported version ${version.version}${isEarly ? " early" : ""}`,
      line: [`${version.reportedAt ? "At" : "By"} ${clock(at)}`, ended, during(version)].filter(Boolean).join(", "),
    });
  }
  const changes = operator.changes.map((change) => {
    const what = change.messageOnly ? "message only" : change.to ? `${change.from ?? ""} to ${change.to}`.trim() : "removed";
    const [from, to] = [millis(change.at), millis(change.lastAt)];
    const repeats = change.count > 1 ? `, ${change.count} times until ${clock(to)}` : "";
    return { from, to, line: `${clock(from)} ${change.condition}: ${what}${repeats}`, message: change.message };
  });
  const isBlank = !operator.hasData && !bars.length;
  return lane("clusteroperator", operator, { group: isBlank ? "Operators with no data" : "Operators", bars, changes, isBlank });
}

function machineLane(kind, machine) {
  const code = kind === "node" ? "node-went-unhealthy" : "pool-went-degraded";
  const bars = machine.spans.map((span) => ({
    ...spanBar(machine.name, span, millis(span.firstSeen), millis(span.lastSeen)),
    isPale: ["not-ready", "degraded"].includes(span.kind) && !span.fault && !span.ongoing,
    code: span.fault && code,
    messages: () => span.messages.map(({ at, message }) => ({ at: millis(at), message })),
  }));
  const counts = machine.counts.filter((it) => it.updated !== null && it.total !== null).map((it) => ({
    from: millis(it.at), label: `${it.updated}/${it.total}`,
    words: `${it.updated} of ${count(it.total, "node")} updated${it.degraded ? `, ${it.degraded} degraded` : ""}`,
  }));
  const changes = [
    ...bars.map((bar) => ({ ...bar, line: `${STATES[bar.kind]}. ${bar.line}`, message: bar.messages().at(-1)?.message })),
    ...counts.map(({ from, words }) => ({ from, to: from, line: `${clock(from)} ${words}` })),
  ].sort((a, b) => a.from - b.from);
  const group = kind === "node" ? (machine.pool ? `Nodes of pool ${machine.pool}` : "Nodes") : "Pools";
  return lane(kind, machine, { group, bars, changes, counts, isBlank: !bars.length && !machine.atRest.length });
}

function lane(kind, object, parts) {
  const id = `${kind}/${object.name}`;
  if (object.deletedAt) {
    const from = millis(object.deletedAt);
    parts.bars.push({ kind: "deleted", from, title: `${object.name} was deleted`, line: `At ${clock(from)}` });
  }
  return { id, name: object.name, atRest: object.atRest, isFaulty: faulty.has(id), counts: [], ...parts };
}

const faulty = new Set([...report.findings.map((finding) => finding.object), ...(outer?.incident ?? [])]);
const began = (lane) => lane.bars[0]?.from ?? Number.MAX_VALUE;
const operatorLanes = report.operators.map(operatorLane);
const lanes = [
  ...operatorLanes.filter((lane) => !lane.isBlank),
  ...report.pools.map((pool) => machineLane("machineconfigpool", pool)),
  ...report.nodes.map((node) => machineLane("node", node)).sort((a, b) => a.group.localeCompare(b.group) || began(a) - began(b)),
  ...operatorLanes.filter((lane) => lane.isBlank),
];
// The lanes of the incident stand first, in the order of its findings.
const incidentLanes = (outer?.incident ?? []).flatMap((id) => lanes.filter((lane) => lane.id === id));
incidentLanes.forEach((lane) => (lane.group = "The first problem"));
lanes.splice(0, lanes.length, ...new Set([...incidentLanes, ...lanes]));

const clusterLane = {
  id: "cluster", name: "cluster", changes: [],
  bars: report.periods.map((period) => {
    const [from, to] = [millis(period.from), millis(period.to) ?? whole.to];
    const line = `From ${clock(from)} ${period.to ? `to ${clock(to)}` : "until now"}, ${length((to - from) / 1000)}`;
    return { kind: "period", from, to, isOngoing: !period.to, title: `${period.install ? "Install of" : "Update to"} ${period.version}`, line };
  }),
};

const gapBars = report.gaps.map((gap) => {
  const [from, to] = [millis(gap.from), millis(gap.to) ?? whole.to];
  const line = `From ${clock(from)} to ${gap.to ? clock(to) : "its end"}${gap.replayed && gap.to ? ". No change was lost" : ""}`;
  return { kind: "gap", from, to, title: "Gap in the ledger", line, note: gap.reason };
});
lanes.forEach((lane) => lane.bars.unshift(...gapBars));

const laneOf = (id) => [clusterLane, ...lanes].find((lane) => lane.id === id);

/** What is wrong in a lane now, oldest first. If nothing is, what else still goes on. */
function ongoingBars(lane) {
  const ongoing = lane?.bars.filter((bar) => bar.isOngoing).sort((a, b) => a.from - b.from) ?? [];
  const bad = ongoing.filter((bar) => ["unavailable", "degraded", "not-ready"].includes(bar.kind));
  return bad.length ? bad : ongoing;
}

/** The bars that a finding is about. Each early version has a finding of its own. */
function barsOf(finding) {
  const isMeant = (bar) => bar.code === finding.code && (!bar.version || finding.message.includes(` version ${bar.version} `));
  return laneOf(finding.object)?.bars.filter(isMeant) ?? [];
}

