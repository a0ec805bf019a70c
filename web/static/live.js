// Search on the live site, by asking for the page that a browser without scripts would get.
"use strict";
(() => {
  const [SOONEST, LATEST] = [3000, 60000]; // milliseconds between looks for new jobs
  const listed = (page) => [...page.querySelectorAll(".job > h3 a")].map((link) => link.getAttribute("href")).join();

  async function load(url, signal) {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(response.statusText);
    return new DOMParser().parseFromString(await response.text(), "text/html");
  }

  function show(page) {
    // A query is often unfinished while it is being typed, so a hint leaves the last results up.
    const hinted = page.getElementById("hint").textContent;
    for (const id of hinted ? ["hint"] : ["hint", "count", "actions", "facets", "results"]) {
      document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
    }
    if (!hinted) document.querySelectorAll("link[rel=alternate]").forEach((link) => link.remove());
    document.head.append(...page.querySelectorAll("link[rel=alternate]"));
    document.title = page.title;
  }

  wireSearch(async (q, signal) => {
    const front = document.getElementById("search").action;
    let page = await load(q ? `${front}?${new URLSearchParams({ q })}` : front, signal);
    // Half a word finds nothing, so follow the page's offer to take it as a beginning.
    const wider = page.getElementById("wider");
    if (wider) [page, q] = [await load(wider.getAttribute("href"), signal), wider.textContent];
    return { q, show: () => show(page) };
  });

  // New jobs slip in by themselves, but never under somebody who is using the list.
  const isUndisturbed = () =>
    !document.hidden && scrollY < 200 && !document.querySelector(".job.open, .board:focus-within");

  async function watch(pause) {
    await new Promise((resume) => setTimeout(resume, pause));
    const address = location.href;
    const page = isUndisturbed() && (await load(address).catch(() => null));
    const isNews = page && listed(page) && listed(page) !== listed(document);
    if (isNews && address === location.href && isUndisturbed()) {
      show(page);
      document.dispatchEvent(new Event("rowschange"));
    }
    watch(isNews ? SOONEST : Math.min(pause * 1.5, LATEST));
  }
  watch(SOONEST);
})();
