// The page's state is a view, the evidence and the statement being explained. It is kept in the address.
import {answerTopic, table, topicsOf} from "./answers.js";
import {explanationParts} from "./explanation.js";
import {startNames} from "./names.js";
import {api, el, fill, focusKey, latest, notices, number, send} from "./parts.js";

const rowsAtFirst = 60;
const [answers, evidenceBar, problem, status, panel] = ["answers", "evidence", "problem", "status", "explanation"].map(id => document.getElementById(id));
const beginAnswers = latest(), beginExplanation = latest();

let model, markName, opener, pictureAddress;
// state is on show, and wanted is what the user last asked for, which a quick second click builds on.
let state = fromAddress(""), wanted = state;
const lastAnswers = new Map(), labels = new Map();

function fromAddress(hash = location.hash) {
  const p = new URLSearchParams(hash.slice(1));
  const view = {kind: p.get("kind") ?? "overview", name: p.get("name") ?? "", title: p.get("title") ?? p.get("name") ?? ""};
  return {view, given: p.getAll("given"), assume: p.getAll("assume"), why: p.get("why") ?? "", top: rowsAtFirst};
}

function toAddress({view, given, assume, why}) {
  const pairs = [["kind", view.name && view.kind], ["name", view.name], ["title", view.title !== view.name && view.title], ["why", why],
    ...given.map(s => ["given", s]), ...assume.map(s => ["assume", s])];
  return "#" + new URLSearchParams(pairs.filter(([, value]) => value));
}

function report(error) {
  problem.textContent = error.message;
  problem.scrollIntoView({block: "nearest"});
}

// go changes the state once its answers have come, so evidence that is refused changes nothing.
async function go(change, {remember = true} = {}) {
  const next = wanted = {...wanted, ...change}, signal = beginAnswers();
  const evidence = {given: next.given, assume: next.assume};
  document.body.setAttribute("aria-busy", true);
  try {
    const tables = await Promise.all(topicsOf(next.view, model.counts).map(topic => answerTopic(topic, evidence, next.top, signal)));
    state = next;
    if (remember) keepInAddress();
    problem.textContent = "";
    show(tables);
    showExplanation();
  } catch (error) {
    if (signal.aborted) return;
    wanted = state;
    report(error);
  }
  document.body.removeAttribute("aria-busy");
}

function keepInAddress() {
  if (toAddress(state) !== (location.hash || "#")) history.pushState(null, "", toAddress(state));
}

const without = (list, ...statements) => list.filter(s => !statements.includes(s));

const drop = (...statements) => ({given: without(wanted.given, ...statements), assume: without(wanted.assume, ...statements)});

function toggle(statement, rival, answer) {
  const held = [...wanted.given, ...wanted.assume];
  if (held.includes(statement)) return go(drop(statement));
  // A variable has one state, so a new one takes the place of the old.
  const otherStates = statement === answer.statement && answer.variable ? held.filter(s => lastAnswers.get(s)?.variable === answer.variable) : [];
  const rest = drop(rival, ...otherStates);
  if (answer.label) labels.set(statement, statement === answer.statement ? answer.label : "not " + answer.label);
  return go({...rest, given: [...rest.given, statement]});
}

function show(tables) {
  const {view} = state, held = [...state.given, ...state.assume];
  const actions = {
    toggle, explain, explained: state.why, hasEvidence: held.length > 0,
    holds: statement => held.includes(statement), showMore: () => go({top: 3 * state.top}),
  };
  fill(answers,
    el("h1", null, view.name ? view.title : "Overview", view.name && el("span.tag", null, view.kind)),
    tables.length === 0 && el("p.quiet", null, "Choose a name from the list, or type a question."),
    tables.map(t => table(t, lastAnswers, actions)),
    notices([...new Set([...model.notices, ...tables.flatMap(t => t.result.notices)])]));
  const rows = tables.flatMap(t => t.rows);
  rows.forEach(({answer}) => lastAnswers.set(answer.statement, answer));
  showEvidence(tables[0]?.result);
  markName(view);
  document.title = [view.title, "bko"].filter(Boolean).join(" · ");
  status.textContent = `${rows.length} answers under ${held.length} pieces of evidence`;
}

function showEvidence(result) {
  const chip = (statement, kind, other) => el("li.chip", null,
    el("button.kind", {
      type: "button", "data-key": "kind " + statement,
      title: kind === "given" ? "Observed: reasons to causes and effects. Click to assume it instead." : "Assumed: reasons to effects only. Click to observe it instead.",
      click: () => go({...drop(statement), [other]: [...wanted[other], statement]}),
    }, kind),
    el("span", null, labels.get(statement) ?? statement),
    el("button.remove", {type: "button", "aria-label": "Remove " + statement, click: () => go(drop(statement))}, "×"));
  const chips = [...state.given.map(s => chip(s, "given", "assume")), ...state.assume.map(s => chip(s, "assume", "given"))];
  const figure = (text, p) => el("span.quiet", null, text + " ", el("span.figure", null, number(p, result.evidence_exact !== false)));
  fill(evidenceBar,
    chips.length === 0 ? el("span.quiet", null, "No evidence yet. Click a statement to observe it, and watch the rest move.") : el("ul.plain", null, chips),
    result?.log_evidence_probability < 0 && figure("probability of the evidence", Math.max(result.evidence_probability, Number.MIN_VALUE)),
    result?.contradiction > 0 && figure("left out as contradictory", result.contradiction),
    chips.length > 0 && el("button.plain", {type: "button", id: "clear", click: () => go({given: [], assume: []})}, "Clear"));
}

function explain(why, key) {
  state = {...state, why};
  wanted = {...wanted, why};
  opener = key ?? opener;
  keepInAddress();
  answers.querySelectorAll(".why").forEach(button => button.closest("tr").classList.toggle("explained", why !== "" && button.dataset.key === key));
  showExplanation();
  if (why) panel.querySelector("h2").focus();
  else focusKey(answers, opener);
}

async function showExplanation() {
  const signal = beginExplanation(), request = {question: state.why, given: state.given, assume: state.assume};
  panel.hidden = !state.why;
  if (panel.hidden) return;
  const title = el("h2", {tabindex: -1, "data-key": "title"}, lastAnswers.get(state.why)?.label ?? state.why);
  const body = el("div", null, el("p.quiet", null, "Working it out…")), picture = el("div.drawing");
  fill(panel, el("div.heading", null, title, el("button.plain", {type: "button", "data-key": "close", "aria-keyshortcuts": "Escape", click: () => explain("")}, "Close")), body);
  let place = body;
  try {
    fill(body, explanationParts(await api("explain", request, signal), picture));
    place = picture;
    const drawing = await (await send("draw", request, signal)).blob();
    URL.revokeObjectURL(pictureAddress);
    pictureAddress = URL.createObjectURL(drawing);
    const image = el("img", {src: pictureAddress, alt: "The rules behind " + title.textContent});
    fill(picture, el("button.zoom", {type: "button", title: "Show at full size, or fit again", click: () => picture.classList.toggle("full")}, image),
      el("a", {href: pictureAddress, download: "explanation.svg"}, "Download SVG"));
  } catch (error) {
    if (!signal.aborted) fill(place, el("p.problem", null, error.message));
  }
}

function startTheme() {
  const button = document.getElementById("theme");
  const apply = theme => {
    document.documentElement.dataset.theme = theme;
    button.textContent = theme === "dark" ? "Light" : "Dark";
  };
  const system = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => apply(localStorage.getItem("theme") ?? (system.matches ? "dark" : "light"));
  system.addEventListener("change", follow);
  button.addEventListener("click", () => {
    localStorage.setItem("theme", button.textContent.toLowerCase());
    follow();
  });
  follow();
}

async function start() {
  model = await api("model");
  document.getElementById("files").textContent = model.files.join(", ");
  const open = view => go({view, top: rowsAtFirst});
  markName = startNames(model.counts, open, report);
  document.getElementById("home").addEventListener("click", event => {
    event.preventDefault();
    open(fromAddress("").view);
  });
  document.addEventListener("keydown", event => {
    if (event.key === "Escape" && state.why) explain("");
  });
  addEventListener("popstate", () => go(fromAddress(), {remember: false}));
  showEvidence();
  await go(fromAddress(), {remember: false});
}

start().catch(report);
startTheme();
