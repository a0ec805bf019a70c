// Rows of jobs: opening in place, the keyboard, ages, and marks that never leave the browser.
"use strict";
(() => {
  const MOST_READ_MARKS = 2000;
  const UNITS = [["y", 31536000], ["mo", 2592000], ["d", 86400], ["h", 3600], ["m", 60]];
  const rows = () => [...document.querySelectorAll(".job")];
  const linkOf = (row) => row.querySelector("h3 a");

  // Storage may be switched off, full, or hold something else; the page works without it.
  function recall(area, name) {
    try { return JSON.parse(window[area].getItem(`jobwire:${name}`)); } catch { return null; }
  }
  function remember(area, name, value) {
    try { window[area].setItem(`jobwire:${name}`, JSON.stringify(value)); } catch {}
  }
  const readPaths = () => [recall("localStorage", "read") ?? []].flat();
  function markRead(path) {
    const others = readPaths().filter((other) => other !== path);
    remember("localStorage", "read", [...others, path].slice(-MOST_READ_MARKS));
  }

  // The newest job shown before this visit. A visit lasts as long as its tab.
  function lastVisit() {
    const seen = recall("localStorage", "newest");
    const newest = Math.max(seen ?? 0, ...rows().map((row) => row.dataset.at));
    if (!newest) return Infinity;
    const since = recall("sessionStorage", "since") ?? seen ?? newest;
    remember("localStorage", "newest", newest);
    remember("sessionStorage", "since", since);
    return since;
  }

  function decorate() {
    const read = new Set(readPaths());
    const since = lastVisit();
    for (const row of rows()) {
      const link = linkOf(row);
      const isRead = read.has(link.pathname);
      link.ariaExpanded = row.classList.contains("open");
      row.classList.toggle("read", isRead);
      row.querySelector(".badge")?.remove();
      if (row.dataset.at > since && !isRead) link.after(element("span", "badge", "New"));
    }
    const count = document.querySelectorAll(".job .badge").length;
    const fresh = document.getElementById("fresh");
    if (fresh) fresh.textContent = count ? `${count} new since your last visit` : "";
    showAges();
  }

  function showAges() {
    for (const time of document.querySelectorAll("time.age")) {
      const seconds = (Date.now() - Date.parse(time.dateTime)) / 1000;
      const unit = UNITS.find(([, size]) => seconds >= size);
      time.textContent = unit ? `${Math.floor(seconds / unit[1])}${unit[0]} ago` : "just now";
    }
  }

  function element(tag, className, textContent) {
    return Object.assign(document.createElement(tag), { className, textContent });
  }

  async function toggle(row) {
    const link = linkOf(row);
    const open = row.classList.toggle("open");
    row.querySelector(".panel")?.remove();
    markRead(link.pathname);
    decorate();
    if (!open) return row.scrollIntoView({ block: "nearest" });
    const panel = row.appendChild(element("div", "panel", ""));
    try {
      const response = await fetch(link.href);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      panel.append(...page.getElementById("details").children);
      const permalink = element("a", "permalink", "Full page");
      permalink.href = link.href;
      panel.lastElementChild.append(permalink);
    } catch {
      location.href = link.href; // its page says what is the matter
    }
  }

  function move(step) {
    const all = rows();
    const current = all.indexOf(document.activeElement.closest(".job"));
    const inView = all.find((row) => row.getBoundingClientRect().top >= 0);
    const row = current < 0 ? inView : all[current + step];
    if (row) linkOf(row).focus();
    else if (step < 0) document.getElementById("q")?.focus();
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest(".job > h3 a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    toggle(link.closest(".job"));
  });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const { key, target } = event;
    const box = document.getElementById("q");
    const open = target.closest(".job.open");
    if (target === box && key === "ArrowDown") move(1);
    else if (target.matches("input, textarea, select") || !(box || rows().length)) return;
    else if (key === "/" && box) box.focus(), box.select();
    // In an open job the arrows scroll, so that it can be read.
    else if (key === "j" || (key === "ArrowDown" && !open)) move(1);
    else if (key === "k" || (key === "ArrowUp" && !open)) move(-1);
    else if (key === "Escape" && open) linkOf(open).focus(), toggle(open);
    else return;
    event.preventDefault();
  });

  document.documentElement.classList.add("scripted");
  if (document.querySelector(".posting")) markRead(location.pathname);
  document.addEventListener("rowschange", decorate);
  setInterval(showAges, 30000);
  decorate();
})();
