// What a bar or a name says when it is chosen. It opens right below its lane.

/** The message that a bar had at a time, with a label that says how sure that is. */
function messageAt(bar, at) {
  const messages = bar.messages?.() ?? [];
  const found = messages.findLast((it) => it.at <= at) ?? messages[0];
  if (!found) return { message: bar.note };
  const { message, isUndated } = found;
  if (isUndated) return { label: "A message from this period. Its time is not recorded:", message };
  if (found.at > at) return { label: `No message is recorded for ${clock(at)}. The next is from ${clock(found.at)}:`, message };
  const since = clock(found.at) === clock(at) ? "" : ` (recorded at ${clock(found.at)})`;
  return { label: `Message at ${clock(at)}${since}:`, message };
}

function tooltip(bar, at) {
  const { label, message } = messageAt(bar, at);
  return [bar.title, bar.line, label, message && clip(message, 800)].filter(Boolean).join("\n");
}

function addPart(parent, line, message) {
  if (line) add(parent, "p", "faint", line);
  if (message) add(parent, "pre", "", message);
}

function explainBar(detail, lane, bar) {
  const at = view.at ?? bar.from;
  add(detail, "h3", "", bar.title);
  add(detail, "p", "", `${bar.line}.`);
  const counts = lane.counts?.findLast((it) => it.from <= at);
  if (counts) add(detail, "p", "", `At ${clock(counts.from)}: ${counts.words}.`);
  const { label, message } = messageAt(bar, at);
  addPart(detail, label, message);
  const messages = bar.messages?.() ?? [];
  if (messages.length > 1) {
    const all = add(detail, "details");
    add(all, "summary", "", `${count(messages.length, "message")} in this period`);
    messages.forEach((it) => addPart(all, it.isUndated ? "At an unknown time" : clock(it.at), it.message));
  }
}

function listChanges(detail, lane) {
  add(detail, "h3", "", `Changes of ${lane.name} from ${clock(view.from)} to ${clock(view.to)}`);
  const shown = lane.changes.filter((change) => view.from <= change.to && change.from <= view.to);
  const others = lane.changes.length - shown.length;
  if (!shown.length) add(detail, "p", "", lane.isBlank ? "No data." : "No change is recorded in this time.");
  if (others) add(detail, "p", "", `${count(others, "change")} at other times ${others === 1 ? "is" : "are"} not shown.`);
  shown.forEach((change) => addPart(add(detail, "div", "change"), change.line, change.message));
}

function detailOf(lane) {
  const detail = Object.assign(document.createElement("section"), { id: "detail" });
  Object.assign(add(detail, "button", "", "Close"), { id: "close", onclick: () => choose({}) });
  if (view.bar === null) listChanges(detail, lane);
  else explainBar(detail, lane, lane.bars[view.bar]);
  return detail;
}

