// Cluster text reaches the page only through `textContent` and `title`.
// `outer` is set if the timeline is a part of a case page.
const { report, case: outer } = JSON.parse(byId("data").textContent);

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

/** A report's time in milliseconds, or null. */
const millis = (time) => (time ? Date.parse(time) : null);
const iso = (at) => new Date(at).toISOString().replace(".000", "");

/** The time of day, with the date unless that is the report's first day. */
function clock(at) {
  const [day, time] = iso(at).slice(0, 19).split("T");
  return report.from?.startsWith(day) ? time : `${day} ${time}`;
}

function length(seconds) {
  if (seconds === 0) return "under 1s";
  if (seconds < 1) return `${Math.round(seconds * 1000)}ms`;
  const s = Math.floor(seconds);
  if (s < 60) return `${s}s`;
  if (s < 3600) return `${Math.floor(s / 60)}m${s % 60}s`;
  return `${Math.floor(s / 3600)}h${Math.floor((s % 3600) / 60)}m`;
}

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Long text without the words in its middle. The cause is often at the end. */
function clip(text, most) {
  if (text.length <= most) return text;
  return `${text.slice(0, most / 2).replace(/\s+\S*$/, "")} … ${text.slice(-most / 2).replace(/^\S*\s+/, "")}`;
}

