const verdicts = ["", "accept", "reject", "equivalent", "subclass", "superclass", "unrelated"];
const rows = [...document.querySelectorAll("tbody")];
let unsaved = false;

// A menu gets its options when first used, which keeps a page of many rows light.
function fillMenu({ target }) {
  if (!(target instanceof HTMLSelectElement) || target.length > 1) return;
  const current = target.value;
  target.append(...verdicts.filter((verdict) => verdict !== current).map((verdict) => new Option(verdict)));
}
addEventListener("focusin", fillMenu);
addEventListener("pointerdown", fillMenu);
addEventListener("change", ({ target }) => { unsaved ||= target instanceof HTMLSelectElement; });
addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });

document.getElementById("filter").addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = row.textContent.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  for (const count of document.querySelectorAll(".count")) {
    count.textContent = count.closest("details").querySelectorAll("tbody:not([hidden])").length;
  }
});

// The apostrophe keeps a spreadsheet from running a name as a formula; bko takes it off again.
const cell = (text) => `"${text.replace(/^(?=['\s]*[=+@-])/, "'").replaceAll('"', '""')}"`;

document.getElementById("save").addEventListener("click", () => {
  const lines = ["decision\tsubject_id\tobject_id\tproposed"];
  for (const row of rows) {
    const verdict = row.querySelector("select").value;
    const { subject, object, proposed } = row.dataset;
    if (verdict) lines.push([verdict, cell(subject), cell(object), proposed].join("\t"));
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([lines.join("\n") + "\n"], { type: "text/tab-separated-values" }));
  link.download = "decisions.tsv";
  link.click();
  unsaved = false;
});
