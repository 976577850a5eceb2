// The filters and the open cell live in the address, so that any view can be linked to.
const form = byId("filters");
let drawnFor = null;

function filterQuery() {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
}

function applyFilters() {
  if (drawnFor !== filterQuery()) drawTable(Object.fromEntries(new FormData(form)));
  drawnFor = filterQuery();
}

function storeFilters() {
  history.replaceState(null, "", "#" + filterQuery());
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  if (!asked.has("cell")) {
    for (const name of ["text", "status", "target", "runtime"])
      form.elements[name].value = asked.get(name) ?? "";
    form.elements.changed.checked = asked.has("changed");
  }
  applyFilters();
  if (filterQuery() && !asked.has("cell")) {
    byId("every").open = true;
    byId("every").scrollIntoView();
  }
  showCell(asked.get("cell"));
}

function fillFilters() {
  const choices = {
    status: ["unexpected", ...data.statuses.map(status => status.name)],
    target: columns.map(column => column.target), runtime: rows.map(row => row.runtime),
  };
  for (const [name, values] of Object.entries(choices))
    for (const value of new Set(values)) form.elements[name].append(make("option", {value}, value));
  form.elements.changed.disabled = !data.changes;
}

function listen() {
  const dialog = byId("cell"), dark = matchMedia("(prefers-color-scheme: dark)");
  const followTheme = () => document.documentElement.classList.toggle("dark", dark.matches);
  followTheme();
  dark.addEventListener("change", followTheme);
  byId("theme").addEventListener("click", () => document.documentElement.classList.toggle("dark"));
  form.addEventListener("submit", event => event.preventDefault());
  for (const kind of ["input", "change"])
    form.addEventListener(kind, () => { applyFilters(); storeFilters(); });
  addEventListener("hashchange", followAddress);
  dialog.addEventListener("close", () => dialog.open || storeFilters());
  dialog.addEventListener("click", event => {
    if (event.target === dialog && event.offsetX < 0) dialog.close();
  });
  body.addEventListener("keydown", moveFocus);
  body.addEventListener("focusin", keepTabStop);
  addEventListener("keydown", event => {
    if (event.key !== "/" || dialog.open || event.target === form.elements.text) return;
    event.preventDefault();
    byId("every").open = true;
    form.elements.text.focus();
  });
  byId("more").addEventListener("click", drawMore);
  new IntersectionObserver(entries => entries.at(-1).isIntersecting && drawMore(),
    {rootMargin: "600px"}).observe(byId("more"));
}

// A sweep's thousands of programs wait until they are asked for.
byId("every").open = !isSweep;
showTotals();
showCoverage();
showFindings();
showGrid();
showPorts();
showChanges();
showTrend();
fillFilters();
listen();
followAddress();
