"use strict";
const PAGE = 50;
const byId = (id) => document.getElementById(id);

function sortBy(table, heading) {
  const cellOf = (row) => row.cells[heading.cellIndex];
  const numeric = heading.classList.contains("number");
  const order = heading.getAttribute("aria-sort");
  const descending = order ? order === "ascending" : numeric;
  const sign = descending ? -1 : 1;
  const rows = [...table.tBodies[0].rows].sort((a, b) => {
    if (!numeric) return sign * cellOf(a).textContent.trim().localeCompare(cellOf(b).textContent.trim());
    const [x, y] = [a, b].map((row) => parseFloat(cellOf(row).dataset.value));
    // A missing figure goes last in either direction.
    return isNaN(x) - isNaN(y) || sign * (x - y) || 0;
  });
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  table.tBodies[0].append(...rows);
}

for (const table of document.querySelectorAll("table.sortable")) {
  for (const heading of table.tHead.rows[0].cells) {
    heading.classList.toggle("number", !!table.tBodies[0].rows[0]?.cells[heading.cellIndex].matches(".number"));
    heading.addEventListener("click", () => sortBy(table, heading));
  }
}

byId("size")?.addEventListener("change", ({ target }) => {
  for (const row of document.querySelectorAll(".leaderboard tbody tr")) {
    row.hidden = target.value !== "" && row.cells[1].firstElementChild.textContent !== target.value;
  }
});

function addCell(row, text, note, noteClass = "") {
  const cell = row.insertCell();
  cell.append(Object.assign(document.createElement("div"), { textContent: text }));
  if (note) cell.append(Object.assign(document.createElement("small"), { textContent: note, className: noteClass }));
  return cell;
}

function addReply(body, reply, item, problems) {
  const options = [...item.options.slice(reply.rotation), ...item.options.slice(0, reply.rotation)];
  const named = (n) => (reply.form === "letter" && options.length <= 26 ? `${String.fromCharCode(65 + n)}) ` : "") + options[n];
  const asked = [item.context, item.asked, ...options.map((_, n) => (reply.form === "letter" ? "" : "– ") + named(n))];
  const how = `${reply.id} · ${reply.form}, ${reply.examples}-shot, prompt ${reply.prompt}`;
  const parsed = reply.parsed === null ? [] : [reply.parsed].flat();
  const row = body.insertRow();
  addCell(row, asked.filter(Boolean).join("\n"), how + (reply.rotation ? `, rotation ${reply.rotation}` : ""));
  addCell(row, item.expected.map((text) => (options.length ? named(options.indexOf(text)) : text)).join("\n"));
  addCell(row, reply.reply, reply.status === "ok" && !reply.reply ? "chosen by likelihood" : reply.detail);
  addCell(row, (options.length ? parsed.map(named) : parsed).join("\n"), problems[reply.status], "warning");
  addCell(row, (100 * reply.score).toFixed(0)).className = "number";
}

async function showReplies() {
  const bytes = Uint8Array.from(atob(byId("replies").dataset.packed), (char) => char.charCodeAt(0));
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const body = byId("replies").querySelector("tbody");
  const outcomes = {
    all: () => true,
    right: (reply) => reply.score === 1,
    "not right": (reply) => reply.score < 1,
    unanswered: (reply) => reply.status !== "ok",
  };
  let matching = [];

  function showMore() {
    const from = body.rows.length;
    for (const reply of matching.slice(from, from + PAGE)) addReply(body, reply, data.items[reply.id], data.problems);
    byId("shown").textContent = `${body.rows.length} of ${matching.length}`;
    byId("more").hidden = body.rows.length === matching.length;
  }

  function filter() {
    const wanted = byId("find").value.toLowerCase();
    matching = data.models[byId("model").selectedIndex].sets[byId("set").selectedIndex][1]
      .map((values) => Object.fromEntries(data.fields.map((name, n) => [name, values[n]])))
      .filter(outcomes[byId("outcome").value])
      .filter((reply) => [reply.id, reply.reply, ...Object.values(data.items[reply.id])].join(" ").toLowerCase().includes(wanted));
    body.replaceChildren();
    showMore();
  }

  function chooseModel() {
    const earlier = byId("set").value;
    const sets = data.models[byId("model").selectedIndex].sets;
    byId("set").replaceChildren(...sets.map(([name]) => new Option(name, name, false, name === earlier)));
    filter();
  }

  byId("model").append(...data.models.map((model) => new Option(model.name)));
  byId("model").addEventListener("change", chooseModel);
  for (const id of ["set", "outcome", "find"]) byId(id).addEventListener("input", filter);
  byId("more").addEventListener("click", showMore);
  chooseModel();
}

if (byId("replies")) showReplies();
