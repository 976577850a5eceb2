// The panel that a cell opens to.
function block(title, lines) {
  const text = [lines].flat().filter(Boolean).join("\n");
  return text ? [make("h3", {}, title), make("pre", {}, text)] : [];
}

function prose(title, ...lines) {
  const kept = lines.flat().filter(Boolean);
  return kept.length ? [make("h3", {}, title), ...kept.map(line => make("p", {}, line))] : [];
}

function historyPart(cell) {
  if (runs.length < 2) return [];
  const {ran, flakes, firstFailed, failingSince} = pastOf(cell);
  const strip = [...cell.letters].map((letter, at) => {
    const status = statusOf(letter), elsewhere = status && letter < "a" ? ", on another route" : "";
    const day = runs[at].started.slice(5, 10);
    const mark = status ? badge(status, day + elsewhere) : make("span", {class: "status"}, "· " + day);
    mark.title = `${dateOf(runs[at])}: ${status?.name ?? "not in the run"}`;
    return mark;
  });
  return prose("History", make("span", {class: "runs"}, strip),
    firstFailed && `First failed ${dateOf(firstFailed)}.`,
    failingSince && failingSince !== firstFailed && `Failing since ${dateOf(failingSince)}.`,
    ran && `Flake rate ${Math.round(100 * flakes / ran)}% (${flakes} of ${plural(ran, "run")}).`);
}

function evidencePart(evidence) {
  const {registers} = evidence;
  const lists = {remarks: "Remarks", code: "Code", call: "The call", managed: "Managed stack",
    backtrace: "Backtrace", not_found: "Not found", map: "Memory map"};
  return [
    ...Object.entries(lists).flatMap(([key, title]) => block(title, evidence[key])),
    ...block("Registers", registers?.constructor === Object
      ? Object.entries(registers).map(pair => pair.join("=")).join("  ") : registers),
  ];
}

function rungLink(cell, name) {
  const found = cells.filter(each => each.name === name && each.column === cell.column);
  const rung = found.find(each => each.runtime === cell.runtime) ?? found[0];
  return rung ? make("a", {href: linkTo(rung)}, name) : name;
}

function repeatPart({repeat}) {
  return block("Repeat", repeat && [data.run.folder && `# in ${data.run.folder}`, repeat]);
}

function describe(cell) {
  const {column, change, details = {}} = cell, {cause = {}, evidence = {}, confirm} = details;
  const leftOut = !cell.details && cell.status.name !== "PASS";
  return [
    make("h2", {id: "cell-title"}, cellBadge(cell), " ", cell.name),
    make("p", {class: "quiet"}, `${cell.runtime} on ${column.target} (${column.route}: ` +
      `${column.meaning}) · ${cell.seconds} s · `, make("a", {href: linkTo(cell)}, "link")),
    ...prose("Reason", cell.reason,
      details.runs && `Failed ${details.failures ?? 0} of ${plural(details.runs, "run")}.`,
      details.known && "The target's file of known failures lists this cell.",
      details.attempts && `Tried ${details.attempts} times.`,
      leftOut && "To keep this page small, the details are only in results.json."),
    ...prose("Since the baseline", change && `${change.kind}: ${change.words}`),
    ...prose("Follows from", details.rung && rungLink(cell, details.rung)),
    ...prose("Places", details.places),
    ...prose("Progress", details.progress && [
      `${plural(details.progress.steps, "step")} (${details.progress.summary})`,
      `The last: ${details.progress.last}`]),
    ...prose("Cause", cause.summary),
    ...prose("How sure", cause.certainty),
    ...prose("Evidence", cause.evidence ?? evidence.headline),
    ...prose("Fix", cause.fix),
    ...prose("Suspects", details.suspects?.map(each => `${each.summary}. To settle it: ${each.settle}`)),
    ...prose("Origins", details.origins?.map(each =>
      `${each.function}, ${each.file}${each.line ? `:${each.line}` : ""}: ${each.why}`)),
    ...block("Source of the first origin", evidence.source),
    ...block("Generated code, and what emitted it", evidence.emitted),
    ...prose("Experiments", details.experiments?.map(each =>
      `${each.change}: ${each.outcome}${each.detail ? ` (${each.detail})` : ""}`)),
    ...prose("Diagnosed with", details.like && rungLink(cell, details.like)),
    ...prose("Cure", details.cure),
    ...block("Reproducer", details.reproducer),
    ...block("The runtime's own listing", details.ir),
    ...prose("Confirmation", confirm?.summary),
    ...repeatPart(details),
    ...historyPart(cell),
    ...block("Step", details.step),
    ...block("Output", details.output),
    ...evidencePart(evidence),
    ...block("Source", sources.get(details.source)),
    ...block("Log", details.log),
  ];
}

function showCell(key) {
  const cell = key && cells.find(each => keyOf(each) === key), dialog = byId("cell");
  if (!cell) return dialog.close();
  byId("cell-body").replaceChildren(...describe(cell));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}
