// Builds elements. Strings become text nodes, so a cell can never be read as markup.

// A blob's address must stay valid until the browser has begun to save it, and nothing says when that is.
const DOWNLOAD_START_MILLISECONDS = 60_000;

/** `el("button.primary#match", { onclick }, "Match")`. The properties are optional, and empty children are skipped. */
export function el(selector, ...children) {
  const [tag, ...parts] = selector.split(/(?=[.#])/);
  const node = document.createElement(tag);
  for (const part of parts) {
    if (part[0] === "#") node.id = part.slice(1);
    else node.classList.add(part.slice(1));
  }
  const hasProperties = children[0]?.constructor === Object;
  const properties = hasProperties ? children.shift() : {};
  fill(node, ...children);
  return Object.assign(node, properties);
}

/** Replaces a node's children. They may come in nested arrays, and those that are false or empty are skipped. */
export const fill = (node, ...children) => node.replaceChildren(...children.flat(Infinity).filter(Boolean));

export const button = (selector, onclick, ...children) =>
  el(`button${selector}`, { type: "button", onclick }, ...children);

/** The second half of a double click would land on the next row's button. */
export const decisionButton = (selector, decide, ...children) =>
  button(selector, ({ detail: clicks }) => clicks < 2 && decide(), ...children);

export const asOptions = (texts) => texts.map((text) => [text, text]);

/** `options` are pairs of a value and its text. */
export const select = (selector, options, value, onchange) =>
  el(
    `select${selector}`,
    { value: value ?? "", onchange: (event) => onchange(event.target.value) },
    options.map(([value, text]) => el("option", { value }, text)),
  );

/** Calls back with the text, but not while an input method is composing, when the box holds keystrokes. */
export function onTyped(input, typed) {
  input.addEventListener("input", (event) => event.isComposing || typed(input.value));
  input.addEventListener("compositionend", () => typed(input.value));
}

/** A label that takes files by a click, the keyboard or a drop. */
export function fileZone(selector, take, ...children) {
  const input = el("input.unseen", {
    type: "file",
    multiple: true,
    accept: ".xlsx,.xls,.csv,.tsv,.txt,.gz,.parquet,.jsonl",
  });
  input.onchange = async () => {
    await take([...input.files]);
    input.value = "";
  };
  const zone = el(`label.zone${selector}`, input, ...children);
  zone.ondragenter = zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    take([...event.dataTransfer.files]);
  };
  return zone;
}

export function saveAs(blob, name) {
  const link = el("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_START_MILLISECONDS);
}
