// The search box and the list of names below it.
import {api, el, fill, latest} from "./parts.js";

const groups = {individual: "Individuals", variable: "Variables", class: "Classes", role: "Roles"};
const eachKind = 40;

// startNames returns a function that marks the view on show. Open is called with the view that the user chooses.
export function startNames(counts, open, report) {
  const search = document.getElementById("search"), list = document.getElementById("names"), begin = latest();
  let current = {}, filled;

  const button = (view, ...content) => {
    const node = el("button.name", {type: "button", "data-key": view.kind + " " + view.name, title: view.title, click: () => open(view)}, content);
    return el("li", null, node);
  };
  const mark = view => {
    current = view;
    list.querySelectorAll("button").forEach(node => node.setAttribute("aria-current", node.dataset.key === view.kind + " " + view.name));
  };

  async function update() {
    const signal = begin(), text = search.value.trim(), kinds = Object.keys(groups).filter(kind => counts[kind] > 0);
    try {
      const found = await Promise.all(kinds.map(kind => api("search?" + new URLSearchParams({q: text, kind, limit: eachKind}), null, signal)));
      const sections = kinds.map((kind, i) => found[i].total > 0 && [
        el("h2", null, groups[kind], el("span.quiet", null, found[i].total.toLocaleString("en"))),
        el("ul.plain", null, found[i].matches.map(m => {
          const title = m.label ?? (m.name.startsWith("'") && !m.id.includes("://") ? m.id : m.name);
          return button({kind, name: m.name, title}, title, m.label && el("span.quiet", null, m.name));
        })),
        found[i].total > eachKind && el("p.quiet", null, "Type to find the rest."),
      ]);
      const question = text && el("ul.plain", null, button({kind: "question", name: text, title: text}, "Ask ", el("code", null, text)));
      fill(list, sections, question);
      mark(current);
    } catch (error) {
      if (!signal.aborted) report(error);
    }
  }

  search.addEventListener("input", () => filled = update());
  // Enter takes the name that was typed in full, or else the first.
  document.getElementById("find").addEventListener("submit", async event => {
    event.preventDefault();
    await filled;
    const buttons = [...list.querySelectorAll("button")];
    (buttons.find(node => node.title.toLowerCase() === search.value.trim().toLowerCase() && !node.dataset.key.startsWith("question")) ?? buttons[0])?.click();
  });
  search.closest("nav").addEventListener("keydown", event => {
    const stops = [search, ...list.querySelectorAll("button")], step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    }
  });
  document.addEventListener("keydown", event => {
    if (event.key === "/" && document.activeElement !== search) {
      event.preventDefault();
      search.select();
      search.focus();
    }
  });
  filled = update();
  return mark;
}
