// Search on the live site: ask for the same page that a browser without scripts would get.
"use strict";
wireSearch(async (q, signal) => {
  async function load(url) {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(response.statusText);
    return new DOMParser().parseFromString(await response.text(), "text/html");
  }

  let page = await load(q ? `/?${new URLSearchParams({ q })}` : "/");
  // Half a word finds nothing, so follow the page's offer to take it as a beginning.
  const wider = page.getElementById("wider");
  if (wider) {
    const widened = await load(wider.getAttribute("href"));
    if (widened.querySelector(".job")) [page, q] = [widened, wider.textContent];
  }

  function show() {
    // A query is often unfinished while it is being typed, so a hint leaves the last results up.
    const hinted = page.getElementById("hint").textContent;
    for (const id of hinted ? ["hint"] : ["hint", "count", "actions", "facets", "results"]) {
      document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
    }
    const feeds = page.querySelectorAll("link[rel=alternate]");
    if (!hinted) document.querySelectorAll("link[rel=alternate]").forEach((link) => link.remove());
    document.head.append(...feeds);
    document.title = page.title;
  }
  return { q, show };
});
