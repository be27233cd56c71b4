// The findings, and what each control does.

function draw() {
  const focused = document.activeElement?.dataset?.key;
  const chart = byId("lanes");
  // Without its height, an empty chart would make the page scroll.
  chart.style.minHeight = `${chart.offsetHeight}px`;
  drawChart();
  chart.style.minHeight = "";
  restoreFocus(focused);
  byId("filter").value = view.filter;
  byId("only-findings").checked = view.only;
  document.querySelectorAll(".finding").forEach((card, index) => card.classList.toggle("chosen", index === view.finding));
}

function update(changes) {
  Object.assign(view, changes);
  draw();
  saveView();
}

/** Brings the chosen lane and its detail into sight. */
function reveal() {
  byId("detail")?.scrollIntoView({ block: "nearest" });
  document.querySelector(".row.chosen")?.scrollIntoView({ block: "nearest" });
}

function choose(choice) {
  update({ ...NOTHING_CHOSEN, ...choice });
  reveal();
}

/** Zooms to the times of a finding, marks them, and explains the first. */
function showFinding(index) {
  const [lane, bars] = [laneOf(report.findings[index].object), barsOf(report.findings[index])];
  if (lane && !isShown(lane)) Object.assign(view, { filter: "", only: false });
  // A finding whose time is unknown has no bar. Its lane's changes are the next best.
  if (!bars.length) return choose({ ...whole, finding: index, lane: lane?.id ?? null });
  const from = Math.min(...bars.map((bar) => bar.from));
  const to = Math.max(...bars.map((bar) => bar.reaches ?? bar.to ?? bar.from));
  look((from + to) / 2, Math.max(2 * (to - from), 12e4));
  choose({ finding: index, lane: lane.id, bar: lane.bars.indexOf(bars[0]), at: bars[0].from });
}

function listFindings() {
  const list = byId("findings");
  // A case page has its own verdict. That the timeline adds nothing to it is no all-clear.
  if (report.findings.length) add(list, "h3", "", outer ? "What happened" : "Findings");
  else if (!outer) add(list, "h3", "", "No findings");
  report.findings.forEach((finding, index) => {
    const card = add(list, "div", "finding");
    add(card, "button", "", `${finding.code}: ${finding.object.slice(finding.object.indexOf("/") + 1)}`);
    add(card, "p", "", finding.message);
    const evidence = add(card, "ul");
    finding.evidence.forEach((line) => add(evidence, "li", "", line));
    // Selecting text to copy it is no click.
    card.addEventListener("click", (event) => {
      if (event.target.closest("button") || getSelection().isCollapsed) showFinding(index);
    });
  });
  report.errors.forEach((error) => add(list, "p", "", `Error: ${error}`));
  report.skipped.forEach(({ check, reason }) => add(list, "p", "faint", `Skipped ${check}: ${reason}`));
}

/** Zooming in keeps the chosen moment in view. */
function move(shift, scale) {
  const width = view.to - view.from;
  const isNear = scale < 1 && view.at !== null && view.from <= view.at && view.at <= view.to;
  look(isNear ? view.at : view.from + width * (0.5 + shift), width * scale);
  update();
}

/** Only a mouse zooms by dragging. A finger or a pen scrolls the page. */
function dragToZoom(down) {
  const track = down.target.closest(".track");
  if (!track || down.button !== 0 || down.pointerType !== "mouse") return;
  const ends = (event) => [down, event].map((it) => timeAt(track, it.clientX)).sort((a, b) => a - b);
  const isDrag = (event) => Math.abs(event.clientX - down.clientX) > 6;
  let selection = null;
  document.onpointermove = (event) => {
    selection?.remove();
    selection = isDrag(event) ? place(track, "span", "selection", ...ends(event)) : null;
  };
  document.onpointerup = document.onpointercancel = (event) => {
    document.onpointermove = document.onpointerup = document.onpointercancel = null;
    selection?.remove();
    if (event.type === "pointercancel" || !isDrag(event)) return;
    const [from, to] = ends(event);
    look((from + to) / 2, to - from);
    update();
  };
}

byId("filter").oninput = (event) => update({ filter: event.target.value });
byId("only-findings").onchange = (event) => update({ only: event.target.checked });
byId("zoom-in").onclick = () => move(0, 0.5);
byId("zoom-out").onclick = () => move(0, 2);
byId("earlier").onclick = () => move(-0.4, 1);
byId("later").onclick = () => move(0.4, 1);
byId("whole").onclick = () => update(limits);
byId("reset").onclick = () => update(freshView());
byId("lanes").onpointerdown = dragToZoom;
byId("lanes").onkeydown = moveFocus;
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && (view.lane !== null || view.finding !== null)) choose({});
});
// A phone also resizes when its address bar hides. Only a new width changes the axis.
let drawnWidth = innerWidth;
window.onresize = () => {
  if (drawnWidth !== innerWidth) draw();
  drawnWidth = innerWidth;
};
drawLegend();
listFindings();
widgets.push({
  restore: () => (loadView(), draw()),
  reveal: () => (!outer || readAddress().place === outer.place) && reveal(),
});
