// The results, unpacked from what html.c wrote, and the pieces that every view is made of.
const data = JSON.parse(document.getElementById("data").textContent);
const {columns, history: runs} = data;

const byId = id => document.getElementById(id);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const dateOf = run => run.started.replace("T", " ").replace(/:\d\dZ$/, " UTC");
const statusOf = letter => data.statuses[letter.toLowerCase().charCodeAt(0) - 97];
const keyOf = cell => [cell.column.target, cell.runtime, cell.name].join("/");
const linkTo = cell => "#cell=" + encodeURIComponent(keyOf(cell)).replaceAll("%2F", "/");

// Children become text nodes, and so nothing from a run is ever parsed as markup.
function make(tag, attributes, ...children) {
  const element = ["svg", "path", "circle", "title"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

function badge(status, words = status.name) {
  return make("span", {class: "status " + status.name}, `${status.symbol} ${words}`);
}

// An XFAIL or an UNSUPPORTED says which kind it is.
function cellBadge({status, kind}) {
  return !kind ? badge(status) : make("span", {class: `status ${status.name} ${kind.name}`},
    `${kind.symbol} ${status.name}`, make("small", {}, " " + kind.words));
}

const unreal = column => ["stand-in", "build-only"].includes(column.route) ? "unreal" : "";
const routeNote = column => make("small", {class: unreal(column)}, column.route);

function unpackCells() {
  const texts = [];
  const shared = value => typeof value === "number" ? texts[value] : (texts.push(value), value);
  return data.cells.map(([name, runtime, reason, column, seconds, letters, kind], at) => ({
    name: shared(name), runtime: shared(runtime), reason: shared(reason), column: columns[column],
    seconds, letters, status: statusOf(letters.at(-1)), details: data.details[at],
    kind: data.kinds[kind],
  }));
}

// A row is a case under a runtime. Each runtime's ladder starts at boot.
function groupRows() {
  const found = new Map();
  for (const cell of cells) {
    const {name, runtime} = cell, key = runtime + "\0" + name;
    const family = name.includes("/") ? name.split("/")[0] : ".";
    const order = [runtime, family === "boot" ? "" : family, name].join("\0");
    if (!found.has(key)) found.set(key, {name, runtime, family, order, cells: []});
    found.get(key).cells.push(cell);
  }
  return [...found.values()].sort((a, b) => a.order < b.order ? -1 : 1);
}

const cells = unpackCells();
const rows = groupRows();
const rowKeys = new Set(rows.map(row => row.runtime + "\0" + row.name));
for (const row of rows)
  row.isInner = row.name.includes("#") && rowKeys.has(row.runtime + "\0" + row.name.split("#")[0]);
const sources = new Map(Object.values(data.details).filter(each => "text" in each)
  .map(each => [each.source, each.text]));
for (const [kind, words, where] of data.changes ?? [])
  if (typeof where === "number") cells[where].change = {kind, words};

// Over the runs in which the cell ran. A flake is a FLAKYPASS, or one failure between two passes.
function pastOf(cell) {
  const verdicts = {PASS: true, FLAKYPASS: true, XPASS: true, FAIL: false, TIMEOUT: false, XFAIL: false};
  const ran = [...cell.letters].map((letter, at) => ({run: runs[at], name: statusOf(letter)?.name}))
    .filter(each => each.name in verdicts).map(each => ({...each, passed: verdicts[each.name]}));
  const flakes = ran.filter((each, at) => each.name === "FLAKYPASS" ||
    (!each.passed && ran[at - 1]?.passed && ran[at + 1]?.passed)).length;
  return {
    ran: ran.length, flakes, firstFailed: ran.find(each => !each.passed)?.run,
    failingSince: ran[ran.findLastIndex(each => each.passed) + 1]?.run,
  };
}
