
// The table of servers. It draws a page of rows at a time, so its speed does not depend on their number.

const PAGE = 60;
const VERDICTS = { yes: "sets hints", no: "sets none", unknown: "unresolved", unread: "not read" };
const COLUMNS = [
  { title: "Server", key: "sortName" },
  { title: "Group", key: "group", className: "wide" },
  { title: "Language", key: "language", className: "wide" },
  { title: "Hints", key: "rank", className: "", show: (server) => badge(server.declares, VERDICTS[server.declares]) },
  { title: "Tools", key: "tools", className: "number", show: toolCount },
  { title: "With hints", key: "declaring_tools", className: "number wide" },
  { title: "Mutating", key: "mutating_tools", className: "number wide" },
];
const view = { servers: [], matches: [], shown: 0, column: null, direction: 1 };
const body = byId("list").tBodies[0];
const searchTerms = () => byId("query").value.toLowerCase().split(/\s+/).filter(Boolean);

function toServer(columns, cells, position) {
  const server = { position };
  columns.forEach((name, i) => { server[name] = cells[i]; });
  server.declares ??= "unread";
  server.rank = Object.keys(VERDICTS).indexOf(server.declares);
  server.sortName = (server.name || server.server).toLowerCase();
  server.words = [server.server, server.name, server.group, server.language, server.sdk, server.tool_names].join(" ").toLowerCase();
  // With no tool found and no complete inventory, the counts are unknown rather than zero.
  if (!server.tools && server.inventory !== "complete") server.tools = server.declaring_tools = server.mutating_tools = null;
  return server;
}

function toolCount({ tools, inventory }) {
  return tools && inventory !== "complete" ? `≥\u00a0${count(tools)}` : null;
}

function serverRow(server) {
  const opener = element("button", { type: "button", ariaExpanded: "false" },
    server.name || server.server, server.name !== server.server && element("small", {}, server.server));
  const cells = COLUMNS.slice(1).map(({ key, className, show }) =>
    element("td", { className }, show?.(server) ?? (count(server[key]) || quiet("–"))));
  const row = element("tr", { className: "server" }, element("td", {}, opener), cells);
  let opened;
  row.addEventListener("click", async () => {
    opener.ariaExpanded = String(opener.ariaExpanded === "false");
    if (opened) return opened.toggleAttribute("hidden");
    const cell = element("td", { colSpan: COLUMNS.length });
    row.after(opened = element("tr", { className: "opened" }, cell));
    cell.append(element("div", {}, await serverDetails(server, searchTerms())));
  });
  return row;
}

function showMore() {
  body.append(...view.matches.slice(view.shown, view.shown += PAGE).map(serverRow));
  byId("more").hidden = view.shown >= view.matches.length;
}

function refresh() {
  const terms = searchTerms();
  const verdict = byId("filter").value;
  view.matches = view.servers.filter((server) =>
    (!verdict || server.declares === verdict) && terms.every((term) => server.words.includes(term)));
  view.shown = 0;
  body.replaceChildren();
  showMore();
  byId("matches").textContent = `${count(view.matches.length)} of ${count(view.servers.length)} sampled`;
}

function sortBy(column) {
  view.direction = view.column === column ? -view.direction : column.className?.includes("number") ? -1 : 1;
  view.column = column;
  const { key } = column;
  view.servers.sort((a, b) =>
    (a[key] === null) - (b[key] === null) || view.direction * ((a[key] > b[key]) - (a[key] < b[key])) || a.position - b.position);
  for (const { header } of COLUMNS) header.removeAttribute("aria-sort");
  column.header.ariaSort = view.direction > 0 ? "ascending" : "descending";
  refresh();
}

async function start() {
  const { Columns, Rows } = await readBlock("servers");
  view.servers = (Rows ?? []).map((cells, position) => toServer(Columns, cells, position));
  for (const column of COLUMNS) {
    const button = element("button", { type: "button", onclick: () => sortBy(column) }, column.title);
    column.header = element("th", { scope: "col", className: column.className ?? "" }, button);
    byId("list").tHead.rows[0].append(column.header);
  }
  byId("query").addEventListener("input", refresh);
  byId("filter").addEventListener("change", refresh);
  byId("more").addEventListener("click", showMore);
  sortBy(COLUMNS[0]);
  explorer.hidden = false;
}

start();
