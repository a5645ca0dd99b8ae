// The tables of answers.
import {api, bar, el, number, shown, signed} from "./parts.js";

// Up to so many individuals or variables, it is quick to ask about all of them.
const manyIndividuals = 2000, manyVariables = 500;

// topicsOf returns the tables that a view has.
export function topicsOf({kind, name}, counts) {
  const variables = counts.variable > 0 && counts.variable <= manyVariables && {title: "All variables", question: "?v = ?s", whole: true};
  const links = counts.role > 0;
  const topics = {
    individual: () => [
      {title: "Classes", question: `${name} in ?class`},
      links && {title: "Links", question: `${name} ?role ?other`, optional: true},
      links && {title: "Links from others", question: `?other ?role ${name}`, optional: true},
    ],
    class: () => [
      {title: "Members", question: `?x in ${name}`},
      {title: "Classes above it", question: `${name} subClassOf ?class`, optional: true},
    ],
    role: () => [{title: "Links", question: `?x ${name} ?y`}],
    variable: () => [{title: "States", question: `${name} = ?state`, whole: true}, counts.variable > 1 && variables],
    question: () => [{title: "Answers", question: name}],
    overview: () => [
      counts.individual > 0 && counts.individual <= manyIndividuals && {title: "Memberships", question: "?x in ?c"},
      counts.individual > 0 && counts.individual <= manyIndividuals && links && {title: "Links", question: "?x ?role ?y", optional: true},
      variables,
    ],
  };
  return (Object.hasOwn(topics, kind) ? topics[kind] : topics.overview)().filter(Boolean);
}

// answerTopic pairs each answer with the one without evidence. The rows keep that one's order, so evidence moves
// the bars and not the rows.
export async function answerTopic(topic, evidence, top, signal) {
  const hasEvidence = evidence.given.length + evidence.assume.length > 0;
  const ask = (questions, under) => api("query", {questions, ...under, top: topic.whole ? 0 : top + 1}, signal);
  const [result, unobserved] = await Promise.all([ask(topic.question, evidence), hasEvidence && ask(topic.question, {})]);
  const rows = new Map();
  const take = (side, answers) => answers.forEach(a => rows.set(a.statement, {...rows.get(a.statement), [side]: a}));
  const first = answers => topic.whole ? answers : answers.slice(0, top);
  if (unobserved) take("prior", first(unobserved.answers));
  take("answer", first(result.answers));
  // A pattern leaves out what cannot be true, so ask for those by name.
  for (const [side, under] of unobserved ? [["answer", evidence], ["prior", {}]] : []) {
    const missing = [...rows.keys()].filter(statement => !rows.get(statement)[side]);
    if (missing.length > 0) take(side, (await ask(missing, under)).answers);
  }
  const list = [...rows.values()].filter(row => row.answer);
  if (topic.whole) list.sort((a, b) => a.answer.variable.localeCompare(b.answer.variable, undefined, {numeric: true}));
  return {topic, result, rows: list, hasMore: !topic.whole && result.answers.length > top};
}

// opposite returns the statement that rules an answer out.
const opposite = ({statement, negated}) => negated ? undefined : "not " + statement;

export function table({topic, rows, hasMore}, earlier, actions) {
  if (rows.length === 0) {
    return !topic.optional && el("section", null, el("h2", null, topic.title), el("p.quiet", null, "Nothing here can be true."));
  }
  const heading = (kind, text) => el("th." + kind, {scope: "col"}, text);
  return el("section", null, el("table", null,
    el("thead", null, el("tr", null,
      el("th", {scope: "col"}, el("h2", null, topic.title)), heading("picture", el("span.unseen", null, "bar")),
      heading("figure.true", "true"), heading("figure.unknown", "unknown"), heading("figure.false", "false"),
      heading("figure.moved", actions.hasEvidence ? "moved" : el("span.unseen", null, "moved")), heading("controls", el("span.unseen", null, "actions")))),
    el("tbody", null, rows.map((r, i) => row(topic, r, earlier.get(r.answer.statement), actions, rows[i - 1]?.answer.variable !== r.answer.variable)))),
  hasMore && el("button.more", {type: "button", "data-key": "more " + topic.question, click: actions.showMore}, "Show more"));
}

function row(topic, {answer, prior}, earlier, actions, startsGroup) {
  const {statement} = answer, text = shown(answer), denial = opposite(answer);
  const key = control => `${control} ${topic.question} ${statement}`;
  const canBeEvidence = !answer.superclass && (answer.individual ?? answer.variable) !== undefined;
  const toggle = (look, own, rival, label, title) => el("button." + look, {
    type: "button", "data-key": key(look), "aria-pressed": actions.holds(own), title, "aria-label": title, click: () => actions.toggle(own, rival, answer),
  }, label);
  const figure = side => el("td.figure." + side + (answer[side] === 0 ? ".quiet" : ""), null, number(answer[side], answer.exact));
  const shift = prior ? answer.true - prior.true : 0;
  return el("tr" + (startsGroup ? ".first" : "") + (actions.explained === statement ? ".explained" : ""), null,
    el("th", {scope: "row"}, canBeEvidence ? toggle("statement", statement, denial, text, "Observe " + text) : el("span.statement", null, text)),
    el("td.picture", null, bar(answer, {earlier, prior})),
    figure("true"), figure("unknown"), figure("false"),
    el("td.figure.moved." + (shift > 0 ? "true" : "false"), null, Math.abs(shift) > 1e-9 && (answer.exact && prior.exact ? "" : "~") + signed(shift)),
    el("td.controls", null,
      canBeEvidence && denial && toggle("deny", denial, statement, "not", "Rule out " + text),
      el("button.why", {type: "button", "data-key": key("why"), "aria-label": "Why " + text, click: () => actions.explain(statement, key("why"))}, "why")));
}
