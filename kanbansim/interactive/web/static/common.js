// Building elements, and talking to the server. Words only ever enter the page as text.
const byId = (id) => document.getElementById(id);
const SLOW = 500, POLL = 200; // ms

const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
export const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const address = (page, values) => `#${page}?${new URLSearchParams(values)}`;
const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);
export const fill = (element, ...children) => element.replaceChildren(...nodes(children));

function built(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") || (value !== false && value != null)) element.setAttribute(name, value);
  }
  fill(element, children);
  return element;
}

export const h = (tag, attributes = {}, ...children) => built(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) => (
  built(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children)
);

// A piece as the server draws it, around its own middle.
export function art(markup, [width, height] = [22, 22]) {
  const picture = svg("svg", { class: "art", viewBox: `${-width / 2} ${-height / 2} ${width} ${height}`, "aria-hidden": true });
  picture.innerHTML = markup;
  Object.assign(picture.style, { width: `${width}px`, height: `${height}px` });
  return picture;
}

export const homeLink = () => h("a", { class: "button quiet home", href: "#" }, "‹ Home");

// A row of buttons of which one is chosen.
export function chooser(label, options, chosen, choose) {
  return h("div", { class: "chips", role: "group", "aria-label": label }, options.map(([value, words]) => (
    h("button", { type: "button", "aria-pressed": value === chosen, "data-focus": `${label} ${value}`, onclick: () => choose(value) }, words)
  )));
}

// Draws part of the page again, and leaves the keyboard where it was.
export function keepingFocus(draw) {
  const name = document.activeElement?.dataset.focus;
  draw();
  if (name) document.querySelector(`[data-focus="${CSS.escape(name)}"]`)?.focus({ preventScroll: true });
}

export function onKeys(signal, keys) {
  addEventListener("keydown", (event) => {
    const act = keys[(event.shiftKey && event.key.length > 1 ? "Shift+" : "") + event.key];
    const isTyping = event.target.matches("input, select") || document.querySelector("dialog[open]");
    if (!act || isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(event);
  }, { signal });
}

export function say(words) {
  const message = byId("message");
  fill(message, h("span", {}, words), h("button", { onclick: () => { message.hidden = true; } }, "Close"));
  message.hidden = false;
}

async function request(method, path, values) {
  const options = method === "POST" ? { body: JSON.stringify(values), headers: { "Content-Type": "application/json" } } : {};
  const query = method === "GET" ? `?${new URLSearchParams(values)}` : "";
  const response = await fetch(`api/${path}${query}`, { method, ...options }).catch(() => null);
  if (!response || response.status === 403) {
    throw new Error("kanbansim has stopped. Every move is saved: run kanbansim serve again, and open the address that it prints.");
  }
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { isStale: response.status === 409 });
  return answer;
}

// Says why something is taking long, until `isOver`.
async function explainWait(isOver, show) {
  const began = Date.now();
  let first = null, pieces = 0;
  await sleep(SLOW);
  while (!isOver()) {
    ({ pieces } = await request("GET", "compiling").catch(() => ({ pieces })));
    first ??= pieces;
    const seconds = plural(Math.round((Date.now() - began) / 1000), "second");
    if (!isOver()) show(pieces > first && `Compiling, which is needed only once and can take a few minutes: ${plural(pieces, "piece")} in ${seconds} so far.`);
    await sleep(SLOW);
  }
}

let waits = 0;
async function patiently(method, path, values) {
  let isOver = false;
  const waiting = byId("waiting");
  waits += 1;
  explainWait(() => isOver, (words) => {
    waiting.firstChild.textContent = words || "One moment…";
    waiting.hidden = false;
  });
  try {
    return await request(method, path, values);
  } finally {
    isOver = true;
    waits -= 1;
    if (!waits) waiting.hidden = true;
  }
}

export const get = (path, values = {}) => patiently("GET", path, values);
export const post = (path, values) => patiently("POST", path, values);

// Starts work on the server, and shows its progress in `holder`. It gives the result, or null if it was cancelled.
export async function work(holder, label, path, values, signal) {
  const words = h("span", {}, label), bar = h("progress", { max: 1, "aria-label": label });
  let isCancelled = false, isOver = false;
  fill(holder, h("div", { class: "working" }, words, bar, h("button", { onclick: () => { isCancelled = true; } }, "Cancel")));
  explainWait(() => isOver, (why) => { words.textContent = (!bar.value && why) || label; });
  try {
    let job = await request("POST", path, values);
    while (!job.result && !job.failure) {
      if (job.share) bar.value = job.share;
      await sleep(POLL);
      job = await request(isCancelled || signal.aborted ? "DELETE" : "GET", `jobs/${job.job}`);
    }
    if (isCancelled || signal.aborted) return null;
    if (job.failure) throw new Error(job.failure);
    return job.result;
  } finally {
    isOver = true;
    bar.parentElement.remove();
  }
}
