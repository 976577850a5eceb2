// What stands above the matrix: the totals, each port, the changes and the plots.
const CHANGES_LISTED = 200;

function showTotals() {
  const {run} = data;
  byId("about").textContent = [dateOf(runs.at(-1)), plural(cells.length, "cell"),
    typeof run.revision === "string" && "revision " + run.revision.slice(0, 12),
    run.bringup && "bringup " + run.bringup].filter(Boolean).join(" · ");
  for (const status of [...data.statuses].reverse()) {
    const count = cells.filter(cell => cell.status === status).length;
    if (count) byId("totals").append(
      make("a", {href: "#status=" + status.name}, badge(status, `${count} ${status.name}`)));
  }
  byId("missing").hidden = !run.gaps;
  byId("missing").textContent = `The run is incomplete: ${run.gaps}.`;
}

function folded(title, items) {
  return items.length > 0 && make("details", {}, make("summary", {}, `${title} (${items.length})`),
    make("ul", {}, items.map(item => make("li", {}, item))));
}

function showPorts() {
  byId("ports").append(...columns.map(({target, route, summary, rung}) =>
    make("section", {class: rung < 0 ? "card" : "card broken"},
      make("h2", {}, target, make("small", {}, ` (${route})`)),
      make("p", {class: "quiet"}, summary.ran),
      summary.reach.map(line => make("p", {}, line)),
      summary.known && make("p", {}, "Known: " + summary.known),
      folded("Known bugs", summary.bugs),
      folded("What differs here, and what your runtime must do about it",
        summary.traits.map(([fact, remedy]) => [make("b", {}, fact), remedy && ": " + remedy])),
      summary.next && make("p", {}, "Next: ", make("code", {}, summary.next)))));
}

function changeLine([kind, words, where]) {
  const cell = typeof where === "number" && cells[where];
  const [name, runtime, target, route] =
    cell ? [cell.name, cell.runtime, cell.column.target, cell.column.route] : where;
  const since = cell && kind === "regressed" && runs.length > 2 && pastOf(cell).failingSince;
  return make("li", {}, make("b", {class: kind}, kind),
    cell ? make("a", {href: linkTo(cell)}, name) : name, ` ${target} (${route}) `,
    make("small", {}, `${runtime} · ${words.replaceAll("->", "→")}`,
      since && since !== runs.at(-1) && ` · since ${dateOf(since)}`),
    kind === "regressed" && cell && make("p", {}, cell.details?.cause?.summary ?? cell.reason));
}

function showChanges() {
  const {changes, versions, warnings} = data, counts = new Map();
  if (!changes) return;
  for (const [kind] of changes) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const summary = [...counts].map(([kind, count]) => `${count} ${kind}`).join(", ");
  const more = changes.length - CHANGES_LISTED;
  byId("changes").hidden = false;
  byId("changes").firstChild.append(make("span", {class: "quiet"}, ": " + (summary || "none")));
  byId("changes").append(make("ul", {}, changes.slice(0, CHANGES_LISTED).map(changeLine),
    more > 0 && make("li", {}, make("a", {href: "#changed=on"}, `and ${more} more`)),
    warnings.map(line => make("li", {}, make("b", {class: "lost"}, "warning"), line)),
    versions.map(line => make("li", {}, make("b", {}, "version"), line))));
}

// Each target has its own scale, since one lost pass among hundreds is the news.
function plot(column, at) {
  const points = runs.map((run, x) => ({run, x, count: run.passes[at]}))
    .filter(point => point.count !== null);
  if (!points.length) return null;
  const counts = points.map(point => point.count);
  const low = Math.min(...counts), high = Math.max(...counts);
  for (const point of points) {
    point.cx = 4 + 192 * point.x / (runs.length - 1);
    point.cy = high === low ? 18 : 31 - 26 * (point.count - low) / (high - low);
  }
  const line = points.map((point, i) =>
    `${points[i - 1]?.x === point.x - 1 ? "L" : "M"}${point.cx} ${point.cy}`).join("");
  return make("figure", {},
    make("figcaption", {}, make("b", {}, column.target), ` ${counts.at(-1)} `,
      make("small", {}, column.route, high > low && ` · ${low}–${high}`)),
    make("svg", {viewBox: "0 0 200 36", role: "img", "aria-label": "passes: " + counts.join(", ")},
      make("path", {d: line}), points.map(({cx, cy, run, count}) =>
        make("circle", {cx, cy, r: 2.5}, make("title", {}, `${dateOf(run)}: ${count}`)))));
}

function showTrend() {
  if (runs.length < 2) return;
  byId("trend").hidden = false;
  byId("trend").append(make("div", {id: "plots"}, columns.map(plot)),
    make("small", {}, `${runs.length} runs, ${dateOf(runs[0])} to ${dateOf(runs.at(-1))}`));
}
