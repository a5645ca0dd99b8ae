// What the other modules share: requests, elements, numbers and bars.

// el makes an element. Its children are nodes or text, never markup; false and null are left out.
export function el(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") node.addEventListener(key, value);
    else if (value !== undefined) node.setAttribute(key, value);
  }
  return fill(node, ...children);
}

// fill replaces what a node holds. The focus stays on the control with the same data-key.
export function fill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren(...children.flat(Infinity).filter(child => child || child === 0));
  if (key) focusKey(node, key);
  return node;
}

export function focusKey(within, key) {
  [...within.querySelectorAll("[data-key]")].find(control => control.dataset.key === key)?.focus();
}

export async function send(path, body, signal) {
  let response;
  try {
    response = await fetch("api/" + path, body ? {method: "POST", body: JSON.stringify(body), signal} : {signal});
  } catch (error) {
    throw signal?.aborted ? error : new Error("The server does not answer. Is bko serve still running?");
  }
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response;
}

export const api = async (path, body, signal) => (await send(path, body, signal)).json();

// latest returns a function that cancels the last piece of work, and gives a signal for the next.
export function latest() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

// number never rounds to 0 or 1 what is neither.
export function number(p, exact = true) {
  const mark = exact ? "" : "~";
  if (p === 0 || p > 1 - 1e-12) return mark + Math.round(p);
  if (p > 0.9995) return mark + ">0.999";
  return mark + (p < 0.0005 ? p.toExponential(0) : p.toFixed(3));
}

export const signed = x => (x < 0 ? "−" : "+") + (Math.abs(x) < 0.0005 ? Math.abs(x).toExponential(0) : Math.abs(x).toFixed(3));

export const shown = phrase => phrase.label ?? phrase.statement;

export function describe(answer) {
  const parts = ["true", "false", "unknown"].map(side => `${side} ${number(answer[side], answer.exact)}`).join(", ");
  return answer.interval ? `${parts}; an estimate, true is 99% within ${answer.interval.map(p => number(p)).join(" to ")}` : parts;
}

// bar shows true from the left and false from the right. It grows out of an earlier answer, and marks the prior one.
export function bar(answer, {earlier, prior} = {}) {
  const width = p => ({width: 100 * p + "%"});
  const sides = ["true", "false"].map(side => {
    const part = el("span." + side);
    Object.assign(part.style, width(answer[side]));
    if (earlier && !matchMedia("(prefers-reduced-motion)").matches) {
      part.animate([width(earlier[side]), width(answer[side])], {duration: 450, easing: "ease-out"});
    }
    return part;
  });
  const mark = prior && Math.abs(prior.true - answer.true) > 1e-9 && el("span.mark");
  if (mark) mark.style.left = 100 * prior.true + "%";
  const text = describe(answer) + (mark ? `; without the evidence, true ${number(prior.true, prior.exact)}` : "");
  return el("span.bar", {role: "img", "aria-label": text, title: text}, sides, mark);
}

export const notices = texts => texts.length > 0 && el("ul.notices", null, texts.map(text => el("li", null, text)));
