// The matrix. Rows are added a batch at a time, as the reader nears the end.
const CELLS_A_BATCH = 750, RUNS_IN_A_STRIP = 10;
const table = byId("matrix"), body = table.tBodies[0];
let view = {columns: [], rows: [], drawn: 0};

function versionLines(column) {
  const lines = new Map();
  for (const lane of data.run.lanes ?? []) {
    if (lane.target !== column.target || lane.route !== column.route) continue;
    if (lane.uname) lines.set(lane.uname, lane.uname);
    for (const [tool, text] of Object.entries(lane.versions ?? {})) {
      const number = /\d+\.\d[\w.-]*/.exec(String(text).replace(/\(.*?\)/g, ""))?.[0];
      const program = /clang|gcc|qemu/.exec(text)?.[0] ?? String(text).split(" ")[0];
      const name = tool === "runtime" ? lane.runtime.split(":")[0] : program;
      lines.set(text, number ? `${name}\u00a0${number}` : text);
    }
  }
  return [...lines].map(([text, short], at) => make("span", {title: text}, at ? ", " : "", short));
}

function rungNote(column) {
  const cell = cells[column.rung];
  if (cell) return [make("a", {href: linkTo(cell)}, `${cell.status.symbol} ${cell.name}`),
    make("small", {}, cell.status.name, column.blocked && `, blocks ${plural(column.blocked, "cell")}`)];
  const ran = column.route !== "build-only" &&
    cells.some(each => each.column === column && /PASS|FAIL/.test(each.status.name));
  return make("span", {class: "quiet"}, ran ? "none" : "nothing ran");
}

function drawHead() {
  const line = (title, content) => make("tr", {}, make("td", {class: "quiet"}, title),
    view.columns.map(column => make("td", {}, content(column))));
  table.tHead.replaceChildren(
    make("tr", {class: "names"}, make("th", {scope: "col"}, "Case"), view.columns.map(column =>
      make("th", {scope: "col"}, column.target, routeNote(column)))),
    line("What ran", column =>
      [make("span", {class: unreal(column)}, column.meaning), make("small", {}, versionLines(column))]),
    line("First broken rung", rungNote));
}

// A history that never changed would only repeat the status.
function stripOf(cell) {
  const letters = [...cell.letters.slice(-RUNS_IN_A_STRIP)];
  return letters.some(letter => letter !== letters[0]) &&
    make("span", {class: "strip", title: "the last runs, oldest first"},
      letters.map(letter => statusOf(letter)?.symbol ?? "·").join(""));
}

function drawCell(cell) {
  if (!cell) return make("td", {});
  return make("td", {}, make("a", {href: linkTo(cell), tabindex: -1, title: cell.reason},
    cellBadge(cell), cell.change && make("b", {class: cell.change.kind}, cell.change.kind),
    stripOf(cell)));
}

function drawMore() {
  const batch = Math.ceil(CELLS_A_BATCH / Math.max(view.columns.length, 5));
  for (const end = Math.min(view.drawn + batch, view.rows.length); view.drawn < end; view.drawn++) {
    const row = view.rows[view.drawn], last = view.rows[view.drawn - 1];
    if (row.family !== last?.family || row.runtime !== last.runtime)
      body.append(make("tr", {class: "family"}, make("th", {colspan: view.columns.length + 1},
        row.family === "." ? "cases" : row.family, " ", make("small", {}, row.runtime))));
    body.append(make("tr", {}, make("th", {scope: "row"}, row.name),
      view.columns.map(column => drawCell(row.cells.find(cell => cell.column === column)))));
  }
  byId("more").hidden = view.drawn === view.rows.length;
  byId("more").textContent = `Show more (${plural(view.rows.length - view.drawn, "row")} left)`;
}

function matches(cell, {status, target, runtime, changed, text}) {
  const {name} = cell.status, cause = cell.details?.cause;
  return (!status || status === name ||
      (status === "unexpected" && ["FAIL", "TIMEOUT", "XPASS"].includes(name))) &&
    (!target || target === cell.column.target) && (!runtime || runtime === cell.runtime) &&
    (!changed || cell.change) &&
    (!text || [cell.name, cell.reason, cause?.id, cause?.summary].join("\n").toLowerCase()
      .includes(text.toLowerCase()));
}

// A file's own cell stands for those of its tests that pass, until a filter asks for them.
function isFolded(row, {status, text}) {
  return row.isInner && !status && !text &&
    row.cells.every(cell => cell.status.name === "PASS" && !cell.change);
}

function drawTable(filter) {
  view = {
    columns: columns.filter(column => !filter.target || column.target === filter.target),
    rows: rows.map(row => ({...row, cells: row.cells.filter(cell => matches(cell, filter))}))
      .filter(row => row.cells.length && !isFolded(row, filter)),
    drawn: 0,
  };
  const count = view.rows.reduce((sum, row) => sum + row.cells.length, 0);
  byId("count").textContent = `${count.toLocaleString("en")} of ${plural(cells.length, "cell")}` +
    (rows.some(row => isFolded(row, filter)) ? "; passing tests inside files are folded" : "");
  drawHead();
  body.replaceChildren();
  drawMore();
  body.querySelector("a")?.setAttribute("tabindex", 0);
}

// The matrix is one stop for Tab, and the arrow keys move within it.
function moveFocus(event) {
  const [down, right] = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1],
    ArrowRight: [0, 1]}[event.key] ?? [];
  if (down === undefined || event.altKey) return;
  event.preventDefault();
  const from = event.target.closest("td");
  for (let y = from.parentNode.sectionRowIndex + down, x = from.cellIndex + right;
    x > 0 && x <= view.columns.length && y >= 0; y += down, x += right) {
    if (!body.rows[y]) drawMore();
    if (!body.rows[y]) return;
    const link = body.rows[y].cells[x]?.querySelector("a");
    if (link) return link.focus();
  }
}

function keepTabStop(event) {
  body.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  event.target.setAttribute("tabindex", 0);
}
