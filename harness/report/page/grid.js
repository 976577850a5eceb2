// The terminal's grid: a row for each runtime on each target. Each count leads to its cells.
const FAMILIES_A_TABLE = 10;

function gridMark({column, runtime, family, status, kind, count}) {
  const filter = new URLSearchParams({target: column.target, runtime, status: status.name,
    text: family === "." ? "" : family + "/"});
  return make("a", {href: "#" + filter, class: `status ${status.name} ${kind?.name ?? ""}`,
    title: `${count} ${status.name} ${kind?.words ?? ""}`}, (kind ?? status).symbol + count);
}

function gridTable(families, lanes) {
  return make("table", {},
    make("tr", {}, make("td", {}), families.map(family => make("th", {scope: "col"}, family))),
    lanes.map(marks => make("tr", {},
      make("th", {}, `${marks[0].column.target} ${marks[0].runtime} `, routeNote(marks[0].column)),
      families.map(family => make("td", {}, marks.filter(mark => mark.family === family).map(gridMark))))));
}

function showGrid() {
  const lanes = new Map(), legend = new Map(), {families} = data.grid;
  for (const [at, runtime, family, number, excuse, count] of data.grid.marks) {
    const status = data.statuses[number], kind = data.kinds[excuse], key = at + " " + runtime;
    if (!lanes.has(key)) lanes.set(key, []);
    lanes.get(key).push({column: columns[at], runtime, family, status, kind, count});
    legend.set((kind ?? status).symbol, kind?.words ?? status.name);
  }
  byId("grid").hidden = !lanes.size;
  for (let first = 0; first < families.length; first += FAMILIES_A_TABLE)
    byId("grid").append(gridTable(families.slice(first, first + FAMILIES_A_TABLE), [...lanes.values()]));
  byId("grid").append(make("p", {class: "quiet"}, [...legend].map(pair => pair.join("\u00a0")).join(" \u2003")));
}
