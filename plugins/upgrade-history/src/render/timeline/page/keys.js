// The whole chart is one stop of the Tab key. The arrow keys move within it.

const chartButtons = (parent = byId("lanes")) => every("[data-key]", parent);

function setTabStop(stop) {
  chartButtons().forEach((button) => (button.tabIndex = button === stop ? 0 : -1));
}

/** After the chart was drawn anew. `focused` is the key of the button that had the focus. */
function restoreFocus(focused) {
  const again = chartButtons().find((button) => button.dataset.key === focused);
  setTabStop(again ?? document.querySelector(".row.chosen [data-key]") ?? document.querySelector(".lane .name"));
  again?.focus({ preventScroll: true });
}

function moveFocus(event) {
  const row = event.target.closest(".row");
  if (!row || event.altKey) return;
  const rows = every(".row:has([data-key])", byId("lanes"));
  const firstOf = (other) => other && chartButtons(other)[0];
  const [inRow, at] = [chartButtons(row), rows.indexOf(row)];
  const next = {
    ArrowLeft: inRow[inRow.indexOf(event.target) - 1], ArrowRight: inRow[inRow.indexOf(event.target) + 1],
    ArrowUp: firstOf(rows[at - 1]), ArrowDown: firstOf(rows[at + 1]), Home: firstOf(rows[0]), End: firstOf(rows.at(-1)),
  }[event.key];
  if (!next) return;
  event.preventDefault();
  setTabStop(next);
  next.focus();
}

