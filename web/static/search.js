// The search box, the filters and the address bar. `find(q, signal)` does the searching, and
// returns the query that it showed and a function that shows it.
"use strict";
function wireSearch(find) {
  const PAUSE = 120;
  const form = document.getElementById("search");
  const box = document.getElementById("q");
  const results = document.getElementById("results");
  const queryOf = (url) => new URL(url).searchParams.get("q") ?? "";
  let timer, running, typing = false, shown = location.search;

  async function search(q, record) {
    clearTimeout(timer);
    running?.abort();
    const { signal } = (running = new AbortController());
    results.ariaBusy = true;
    try {
      const found = await find(q.trim(), signal);
      if (signal.aborted) return;
      const facet = document.activeElement.closest("#facets a")?.firstChild.textContent;
      found.show();
      const facets = [...document.querySelectorAll("#facets a")];
      facets.find((link) => link.firstChild.textContent === facet)?.focus({ preventScroll: true });
      const url = new URL(found.q ? `?${new URLSearchParams({ q: found.q })}` : location.pathname, location);
      if (url.href !== location.href) record?.call(history, null, "", url);
      shown = location.search;
      document.dispatchEvent(new Event("rowschange"));
    } catch {
      if (signal.aborted) return;
      document.getElementById("hint").textContent = "The search didn't get through. Please try again.";
    }
    results.ariaBusy = null;
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    running?.abort();
    // One run of typing is one step back in history.
    timer = setTimeout(async () => {
      const before = location.href;
      await search(box.value, typing ? history.replaceState : history.pushState);
      typing ||= location.href !== before;
    }, PAUSE);
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search(box.value, typing ? history.replaceState : history.pushState);
    typing = false;
  });

  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[data-search]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    typing = false;
    box.value = queryOf(link.href);
    await search(box.value, history.pushState);
    if (document.activeElement === document.body) results.focus({ preventScroll: true });
    if (results.getBoundingClientRect().top < 0) form.scrollIntoView();
  });

  addEventListener("popstate", () => {
    if (location.search === shown) return;
    typing = false;
    box.value = queryOf(location.href);
    // An older page of results is not something that the box can ask for.
    if (location.search.includes("cursor=")) location.reload();
    else search(box.value);
  });

  return search;
}
