// What stands beside the board: the story of a game, the coach's plans, and the scoring.
import { art, fill, h, keepingFocus } from "./common.js";

export const MARKS = { blunder: "??", mistake: "?", inaccuracy: "?!", best: "★" };
const capital = (words) => words[0].toUpperCase() + words.slice(1);
export const dayName = (day) => (day ? `Day ${day}` : "Setup");
export const sameTurn = (one, other) => ["day", "part", "who"].every((key) => one?.[key] === other?.[key]);
export const markSign = (mark) => h("span", { class: `mark ${mark}`, title: capital(mark) }, MARKS[mark]);

export function who(figures, figure) {
  if (!figure) return null;
  const { name, art: shape } = figures[figure], whole = typeof figure === "number" ? `Seat ${figure}, ${name}` : name;
  return h("span", { class: "who", role: "img", title: whole, "aria-label": whole }, art(shape, [20, 20]));
}

// What the bar says of a line of the story. It names who acts, or the words would read as an order.
export function deed(figures, { who: figure, words }) {
  const name = figure && (typeof figure === "number" && figures[figure].name !== "You" ? `Seat ${figure}` : figures[figure].name);
  return name && !words.startsWith(name) ? `${name}: ${words[0].toLowerCase()}${words.slice(1)}` : words;
}

// The steps of a turn, in which those that `other` shares are faint.
export function stepList(label, words, other = "") {
  const shared = other.split("; ");
  return words && h("div", { class: "steps" }, h("b", {}, `${label}:`), h("ul", {}, words.split("; ").map((step) => {
    const at = shared.indexOf(step);
    if (at >= 0) shared.splice(at, 1);
    return h("li", { class: at < 0 ? "" : "soft" }, capital(step));
  })));
}

// `extra` gives whatever follows a line's words.
export function storyLines(story, figures, extra = () => null, from = 0) {
  return story.slice(from).flatMap((line, at) => {
    const earlier = story[from + at - 1], isMeeting = line.part === "meeting" && earlier?.part !== "meeting";
    return [
      (line.day !== earlier?.day || isMeeting) && h("li", { class: "day" }, isMeeting ? "Meeting" : dayName(line.day)),
      h("li", { "data-step": line.step, class: sameTurn(line, earlier) ? "" : "first" }, !sameTurn(line, earlier) && who(figures, line.who), h("span", {}, line.words, " ", h("span", { class: "soft" }, line.outcome)), extra(line)),
    ].filter(Boolean);
  });
}

export function scrollWithin(list, item) {
  if (item) list.scrollTop += item.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2 + 14;
}

export const cardHeading = (words, close) => (
  h("header", {}, h("h2", {}, words), close && h("button", { class: "quiet", "aria-label": "Close", onclick: close }, "✕"))
);

// The plan that is open has its steps numbered on the board.
export function showPlans(holder, heading, { plans, notes }, board, close, onOpen = () => {}) {
  const draw = (open) => {
    board.number(plans[open].steps);
    onOpen(plans[open]);
    keepingFocus(() => fill(holder, h("section", { class: "card plans" }, cardHeading(heading, close), plans.map((plan, at) => (
      h("button", { class: "plan", "aria-expanded": at === open, "data-focus": `plan ${at}`, onclick: () => draw(at) },
        plan.verdict && h("span", { class: "head" }, h("b", {}, `Plan ${at + 1}: ${plan.verdict}`), h("span", {}, plan.pp ? `${plan.pp}, wins ${plan.win}` : `wins ${plan.win}`)),
        at === open ? [
          h("ol", {}, plan.steps.map((step) => h("li", {}, step.words))),
          plan.then && h("p", {}, `Then probably: ${plan.then}.`),
          plan.why && h("p", { class: "why" }, plan.why),
          plan.worth && h("p", { class: "soft" }, plan.worth),
        ] : h("span", { class: "brief" }, plan.steps.map((step) => step.words).join("; ")))
    )), notes.map((note) => h("p", { class: "soft" }, note)))));
    holder.scrollIntoView({ block: "nearest" });
  };
  draw(0);
}

export function showScoring({ headline, note, rows, totals, places }, figures, ...buttons) {
  const cells = (numbers) => numbers.map((number) => h("td", {}, number ? String(number).replace("-", "−") : "·"));
  const dialog = h("dialog", { class: "card scoring", onclose: () => dialog.remove() },
    cardHeading(headline, () => dialog.close()),
    h("table", {},
      h("thead", {}, h("tr", {}, h("th"), totals.map((_, at) => h("th", { scope: "col" }, who(figures, at + 1), h("span", {}, figures[at + 1].name))))),
      h("tbody", {}, rows.map((row) => h("tr", { class: row.is_detail ? "detail" : "" }, h("th", { scope: "row" }, row.name), cells(row.pp)))),
      h("tfoot", {}, h("tr", {}, h("th", { scope: "row" }, "Production Points"), totals.map((total) => h("td", {}, String(total).replace("-", "−")))),
        totals.length > 1 && h("tr", { class: "places" }, h("th", { scope: "row" }, "Place"), places.map((place) => h("td", {}, ordinal(place)))))),
    note && h("p", { class: "soft" }, note), h("footer", {}, buttons));
  document.getElementById("page").append(dialog);
  dialog.querySelectorAll("tbody tr, tfoot").forEach((row, at) => { row.style.animationDelay = `${at * 70}ms`; });
  dialog.showModal();
  dialog.querySelector("footer > *")?.focus();
}

export const ordinal = (place) => ["1st", "2nd", "3rd", "4th"][place - 1];
