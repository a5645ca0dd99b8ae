// The panel that says why.
import {bar, describe, el, notices, number, shown, signed} from "./parts.js";

const mostSensitivities = 6;

export function explanationParts(e, picture) {
  const section = (title, ...content) => el("section", null, el("h3", null, title), content);
  const list = (title, items, item) => items.length > 0 && section(title, el("ul.plain", null, items.map(x => el("li", null, item(x)))));
  const derivations = (title, items) => items.length > 0 && section(title, items.map((d, i) => derivation(e.steps, d, i)));
  return [
    bar(e, {prior: e.prior}),
    el("p.verdict", null, describe(e)),
    notices(e.notices),
    derivations("What makes it true", e.derivations),
    derivations("What makes it false", e.refutations),
    e.ranking_unproven && el("p.quiet", null, "There may be more probable derivations than these."),
    list("Why it cannot be true", e.why_not, lack),
    list("More specific rules that win", e.overrides, o => [citation(o.by), el("div.quiet", null, `replaces, for ${shown(o)}:`), citation(o.rule)]),
    list("What each piece of evidence adds", e.influences, i =>
      weighed(i.without ? signed(i.shift) : "", i.shift, el("span", null, shown(i), i.assumed && tag("assumed")))),
    section("Picture", picture),
    list(`How fast ${e.sensitivities_of_false ? "false" : "true"} moves with each written number`,
      e.sensitivities.slice(0, mostSensitivities), s => weighed(signed(s.derivative), s.derivative, citation(s.rule))),
    list("Contradictions that were left out", e.clashes, c =>
      [weighed(number(c.probability, c.exact), -1, c.between.map(shown).join(" against ")), c.statements.map(citation)]),
  ];
}

const tag = text => el("span.tag", null, text);

const weighed = (figure, sign, content) => el("div.weighed", null, el("span.figure." + (sign < 0 ? "false" : "true"), null, figure), content);

function citation(c) {
  const place = c.assumed ? "assumed" : [c.file?.split(/[\\/]/).pop(), c.line].filter(Boolean).join(":");
  return el("div.citation", null, el("code", null, c.text), c.source && tag(c.source), " ", el("span.quiet", {title: c.file}, place));
}

function derivation(steps, d, index) {
  const seen = new Set();
  // Steps are shared, so each is spelt out once.
  const step = at => {
    const s = steps[at], repeated = seen.has(at);
    seen.add(at);
    return el("li", null,
      el("div.step", null, shown(s), s.given && tag("given"), s.backward && tag("backward"), s.vacuous && tag("no members"), repeated && tag("as above")),
      !repeated && [
        s.rules?.map(citation),
        s.picks?.map(pick => el("div.citation.quiet", null, `if ${pick.source} is picked: ${number(pick.probability)}`)),
        s.premises && el("ul", null, s.premises.map(step)),
      ]);
  };
  return el("details", {open: index === 0 ? "" : undefined},
    el("summary", null, `Derivation ${index + 1}`, el("span.figure", null, number(d.probability, d.exact))), el("ul.tree", null, step(d.root)));
}

function lack(l) {
  const miss = m => el("li", null, m.rule && citation(m.rule), m.obstacle && el("div.quiet", null, m.obstacle),
    m.lacking && el("ul", null, m.lacking.map(inner => el("li", null, "needs ", lack(inner)))));
  const reason = l.ruled_out ? "is ruled out" : !l.nearest && "is not derived";
  return [el("span.step", null, shown(l)), reason && el("span.quiet", null, " " + reason), l.nearest && el("ul.tree", null, l.nearest.map(miss))];
}
