// Search in an export, where there is no server: plain words, and the filters that search.json
// lists. A word finds any word that begins with it.
"use strict";
(async () => {
  const AT_ONCE = 150;
  const byId = (id) => document.getElementById(id);
  const unsearched = { rows: [...byId("results").childNodes], title: document.title };
  // Letters that Unicode doesn't take apart.
  const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", æ: "ae", œ: "oe", þ: "th", ß: "ss" };
  const folded = (text) =>
    text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[ß-œ]/g, (it) => PLAIN[it] ?? it);
  const words = (text) => folded(text).match(/[\p{L}\p{N}]+[+#]*/gu) ?? [];
  // Scripts that don't part their words with spaces are matched anywhere.
  const beginning = (word) => (/^[\u0e00-\u0eff\u1100-\u11ff\u2e80-\u9fff]/.test(word) ? word : ` ${word}`);

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function searchLink(parts, properties, ...children) {
    const href = parts.length ? `./?${new URLSearchParams({ q: parts.join(" ") })}` : "./";
    const link = element("a", { href, ...properties }, ...children);
    link.dataset.search = "";
    return link;
  }

  async function load() {
    const data = await (await fetch("search.json", { cache: "no-cache" })).json();
    for (const job of data.jobs) job.text = ` ${words(job.text).join(" ")}`;
    data.labels = new Map(data.facets.flatMap((facet) => Object.entries(facet.labels)));
    return data;
  }

  function facetList(data, found, parts) {
    const counts = new Map();
    for (const job of found) for (const filter of job.filters) counts.set(filter, (counts.get(filter) ?? 0) + 1);
    return data.facets.flatMap(({ title, labels, byCount }) => {
      const present = Object.keys(labels).filter((filter) => counts.has(filter));
      const commonest = [...present].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, data.shown);
      const links = (byCount ? commonest : present.filter((filter) => commonest.includes(filter))).map((filter) => {
        const on = parts.includes(filter);
        const next = on ? parts.filter((part) => part !== filter) : [...parts, filter];
        const count = element("small", {}, counts.get(filter).toLocaleString("en"));
        return searchLink(next, { ariaCurrent: on || null }, element("span", {}, labels[filter]), " ", count);
      });
      return links.length ? element("section", {}, element("h2", {}, title), ...links) : [];
    });
  }

  function appendRows(jobs) {
    const results = byId("results");
    for (const { day: [name, date], row } of jobs.slice(0, AT_ONCE)) {
      if (results.lastChild?.date !== date) {
        const heading = element("h2", {}, `${name} `, element("span", {}, date));
        results.append(element("section", { className: "day", date }, heading, element("ul", { className: "jobs" })));
      }
      results.lastChild.lastChild.insertAdjacentHTML("beforeend", row); // escaped by the template
    }
    if (jobs.length <= AT_ONCE) return;
    const more = element("button", { className: "button" }, "Older jobs");
    more.onclick = () => {
      more.parentElement.remove();
      appendRows(jobs.slice(AT_ONCE));
      document.dispatchEvent(new Event("rowschange"));
    };
    results.append(element("div", { className: "paging" }, more));
  }

  function show(data, q) {
    const parts = q.match(/(?:"[^"]*"|\S)+/g) ?? [];
    const filters = parts.filter((part) => data.labels.has(part));
    const typed = parts.filter((part) => !data.labels.has(part)).join(" ");
    const wanted = words(typed).map(beginning);
    const found = data.jobs.filter(
      (job) => filters.every((it) => job.filters.includes(it)) && wanted.every((it) => job.text.includes(it)),
    );
    const total = q ? found.length : data.total;
    const scope = q && data.total > data.jobs.length ? ` among the newest ${data.jobs.length.toLocaleString("en")}` : "";
    byId("count").replaceChildren(element("b", {}, total.toLocaleString("en")), total === 1 ? " job" : " jobs", scope);
    byId("hint").textContent = /\w:\S|(^| )-\w| OR /.test(typed) ? "This site searches for plain words only." : "";
    byId("facets").replaceChildren(...facetList(data, found, parts));
    byId("actions").replaceChildren(...filters.map((filter) => {
      const label = data.labels.get(filter);
      const properties = { className: "chip", ariaLabel: `Remove filter ${label}` };
      return searchLink(parts.filter((part) => part !== filter), properties, element("span", {}, label), "×");
    }));
    document.title = q ? `${q} · ${unsearched.title}` : unsearched.title;
    if (q || !unsearched.rows[0].isConnected) byId("results").replaceChildren(...(q ? [] : unsearched.rows));
    if (q && found.length) appendRows(found);
    if (q && !found.length) {
      const all = searchLink([], { className: "button" }, "Show all jobs");
      byId("results").append(element("div", { className: "empty card" }, element("h2", {}, "No jobs match"), all));
    }
  }

  let data;
  const search = wireSearch(async (q) => {
    const loaded = await (data ??= load()).catch((error) => {
      data = null;
      throw error;
    });
    return { q, show: () => show(loaded, q) };
  });
  byId("q").value ||= new URLSearchParams(location.search).get("q") ?? "";
  search(byId("q").value);
})();
