// What a sweep's page opens on: its findings, and the lines of the runtime that ran.
const FINDINGS_SHOWN = 60, FILES_SHOWN = 40, LINES_SHOWN = 12;
const isSweep = cells.some(cell => /^(codegen|abi)\/sweep$/.test(cell.name));
const fileName = path => String(path).split("/").at(-1);

// The lines around the one that is marked. The cell's panel has them all.
function aroundMark(lines = []) {
  const first = Math.max(0, lines.findIndex(line => line.startsWith("=>")) - LINES_SHOWN / 2);
  return lines.slice(first, first + LINES_SHOWN);
}

function findingCard(cell) {
  const {details} = cell, {evidence = {}, origins = [], cause} = details, source = sources.get(details.source);
  const code = aroundMark(evidence.emitted?.length ? evidence.emitted : evidence.code);
  return make("article", {class: "card finding"},
    make("h2", {}, make("a", {href: linkTo(cell)}, cellBadge(cell)), " ", cell.reason),
    make("p", {class: "quiet"}, `${cell.runtime} on ${cell.column.target} · ${cell.name}`,
      isNews(cell) && make("b", {class: "regressed"}, " · new")),
    make("div", {class: "sides"},
      make("div", {}, block("Generated code", code), block("Program", !code.length && details.signature),
        prose("Places", details.places), prose("Cause", cause?.summary)),
      make("div", {}, prose("Origins", origins.map((each, at) =>
        make("span", {title: each.file}, make("code", {}, each.function,
          each.line > 0 && ` ${fileName(each.file)}:${each.line}`), !at && each.why && ` ${each.why}`))),
      block("Source of the first origin", evidence.source), prose("Cure", details.cure))),
    repeatPart(details),
    source && make("details", {}, make("summary", {}, "The reproducer"), make("pre", {}, source)));
}

// A finding is new if any of the programs that come down to it is.
const newsNames = new Set(cells.filter(cell => ["regressed", "new-failing"].includes(cell.change?.kind))
  .map(cell => keyOf({...cell, name: cell.details?.like ?? cell.name})));
const isNews = cell => newsNames.has(keyOf(cell));

function showFindings() {
  if (!isSweep) return;
  const failed = cells.filter(cell => ["FAIL", "TIMEOUT"].includes(cell.status.name));
  const worth = cell => 2 * isNews(cell) + Boolean(cell.details.origins);
  const findings = failed.filter(cell => cell.details && !cell.details.like).sort((a, b) => worth(b) - worth(a));
  const more = findings.length - FINDINGS_SHOWN;
  byId("findings").hidden = false;
  byId("findings").append(make("h2", {}, plural(findings.length, "finding"),
    make("small", {}, ` from ${failed.length.toLocaleString("en")} failed of ${plural(cells.length, "cell")}`)),
  ...findings.slice(0, FINDINGS_SHOWN).map(findingCard),
  more > 0 ? make("a", {href: "#status=unexpected"}, `and ${more} more`) : "");
}

function coverageCard({target, runtime, coverage: {files = [], unreached = []}}) {
  const sum = key => files.reduce((total, file) => total + file[key], 0);
  const share = (ran, lines) => `${lines ? Math.floor(100 * ran / lines) : 0}%, ${ran} of ${lines}`;
  return make("details", {class: "card"},
    make("summary", {}, `Lines of ${runtime} that ran on ${target}: ${share(sum("ran"), sum("lines"))}`),
    make("ul", {}, files.slice(0, FILES_SHOWN).map(({file, ran, lines}) =>
      make("li", {title: file}, make("meter", {value: ran, max: lines || 1}), ` ${fileName(file)} `,
        make("small", {}, share(ran, lines))))),
    prose("The largest functions that were never reached", unreached.map(each =>
      `${each.function} ${fileName(each.file)}:${each.line}, ${plural(each.lines, "line")}`)));
}

function showCoverage() {
  const lanes = (data.run.lanes ?? []).filter(lane => lane.coverage);
  byId("coverage").append(...lanes.map(coverageCard));
  if (isSweep && !lanes.length) byId("coverage").append(
    make("p", {class: "quiet"}, "With --coverage, a sweep also says which lines of the runtime it ran."));
}
