// The board on a page. It is given pictures and legal moves, and reports a choice: it knows no rule.
import { art, fill, h, svg } from "./common.js";

const tip = document.getElementById("tip"), menu = document.getElementById("menu");
const DEPARTMENTS = ["R&D", "Assembly", "Logistics", "Design", "Administration"];
const [UPPER, LOWER] = [DEPARTMENTS.slice(0, 3), [...DEPARTMENTS.slice(3), "Goals", "Supply"]];
const OWN = ["Calendar", "own", "Meeting room"];
// Each with the least width that it needs, and the fewest panels. "others" is every panel that is not named.
const AT_TABLE = [
  [1100, [UPPER, LOWER, [...OWN, "log"], ["coach", "others"]], 12],
  [1100, [UPPER, LOWER, OWN, ["coach", "others", "log"]]],
  [900, [UPPER, [...LOWER, "log"], ["coach", ...OWN, "others"]]],
  [620, [[...DEPARTMENTS, "Supply"], ["coach", ...OWN, "Goals", "log", "others"]]],
  [0, [["coach", ...OWN, ...DEPARTMENTS, "Goals", "log", "others", "Supply"]]],
];
export const BESIDE_A_FORM = [
  [1100, [UPPER, [...LOWER, "Meeting room"], ["own", "others"]]],
  [620, [DEPARTMENTS, ["own", "others", "Meeting room", "Goals"]]],
  [0, [[...DEPARTMENTS, "own", "others", "Meeting room", "Goals"]]],
];
const MOST_LISTED = 4; // moves, each with its own costs and gains
const isCalm = matchMedia("(prefers-reduced-motion: reduce)");
let isTouch = false, opener = null;

export function closePopups() {
  if (menu.contains(document.activeElement)) opener?.focus();
  tip.hidden = menu.hidden = true;
}

function popUp(popup, anchor) {
  popup.hidden = false;
  const at = anchor.getBoundingClientRect(), { offsetWidth: width, offsetHeight: height } = popup;
  const panel = anchor.closest(".column")?.getBoundingClientRect();
  let [left, top] = [at.left + at.width / 2 - width / 2, at.bottom + 8 + height < innerHeight ? at.bottom + 8 : at.top - 8 - height];
  // It stands beside the panel, where it hides none of the other choices.
  if (panel && panel.right + width < innerWidth) [left, top] = [panel.right, at.top - 4];
  else if (panel && panel.left > width) [left, top] = [panel.left - width, at.top - 4];
  popup.style.left = `${Math.max(4, Math.min(left, innerWidth - width - 4))}px`;
  popup.style.top = `${Math.max(4, Math.min(top, innerHeight - height - 4))}px`;
}

function terms({ costs, gains, notes }) {
  const lists = [["cost", "Costs", costs], ["gain", "Gives", gains]].filter(([, , list]) => list.length);
  return h("span", { class: "terms" }, lists.map(([kind, verb, list]) => h("span", { class: kind }, `${verb} ${list.join(", ")}`)), notes.map((note) => h("span", {}, note)));
}

const signs = (move) => move.art.map((each) => art(each, [18, 18]));
const described = (move) => [h("b", {}, move.name, signs(move)), terms(move)];

// Among many moves, those with the same costs and gains stand together under them.
function choices(moves, choose) {
  const item = (move, ...face) => h("button", { role: "menuitem", "data-move": move.number, "aria-label": spoken(move), onclick: once(() => choose(move)) }, face);
  const termsOf = ({ costs, gains, notes }) => String([costs, gains, notes]);
  const groups = [...new Set(moves.map(termsOf))].map((same) => moves.filter((move) => termsOf(move) === same));
  return moves.length <= MOST_LISTED ? moves.map((move) => item(move, described(move)))
    : groups.map((group) => h("div", { role: "group" }, terms(group[0]), h("div", { class: "chips" }, group.map((move) => item(move, signs(move), move.label)))));
}

const spoken = (move) => [move.name, ...move.costs.map((each) => `costs ${each}`), ...move.gains.map((each) => `gives ${each}`), ...move.notes].join(". ");

// The second click of a double click would land on whatever the first has brought up.
export const once = (act) => (event) => { if (event.detail < 2) act(event); };

export function withTip(element, moves) {
  const show = () => {
    if (!menu.hidden || isTouch) return;
    fill(tip, moves.slice(0, MOST_LISTED).map((move) => h("div", {}, described(move))),
      moves.length > 1 && h("em", {}, `Click to choose among ${moves.length}`));
    popUp(tip, element);
  };
  for (const name of ["pointerenter", "focus"]) element.addEventListener(name, show);
  for (const name of ["pointerleave", "blur"]) element.addEventListener(name, () => { tip.hidden = true; });
  return element;
}

export function moveFocus(elements, way) {
  const all = [...elements], at = all.indexOf(document.activeElement);
  all.at(at < 0 ? Math.min(way, 0) : (at + way) % all.length)?.focus();
}

addEventListener("pointerdown", (event) => {
  isTouch = event.pointerType === "touch";
  if (!menu.contains(event.target)) menu.hidden = true;
}, true);
addEventListener("keydown", (event) => {
  isTouch = false;
  const way = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (event.repeat && ["Enter", " "].includes(event.key)) event.preventDefault();
  if (menu.hidden || !(way || event.key === "Escape")) return;
  event.preventDefault();
  if (way) moveFocus(menu.querySelectorAll("button"), way);
  else closePopups();
}, true);

// A copy walks over the board, since the worker itself would pass under other panels.
function walk(worker, from) {
  const to = worker.getBoundingClientRect(), size = 22 * worker.getScreenCTM().a, walker = art(worker.innerHTML);
  const at = ({ x, y, width, height }) => `${x + (width - size) / 2}px ${y + (height - size) / 2}px`;
  walker.classList.add("walker");
  Object.assign(walker.style, { left: 0, top: 0, width: `${size}px`, height: `${size}px` });
  document.body.append(walker);
  worker.style.visibility = "hidden";
  walker.animate({ translate: [at(from), at(to)] }, { duration: 340, easing: "ease-in-out" }).onfinish = () => {
    walker.remove();
    worker.style.visibility = "";
  };
}

export class Board {
  element = h("div", { class: "board" });
  standings = h("div", { class: "standings" }); // for a screen on which the rivals are out of sight
  #panels = new Map();
  #arranged = "";

  // `cards` has the page's own elements, by their names in the layouts.
  constructor(cards, signal, layouts = AT_TABLE) {
    Object.assign(this, { cards, layouts });
    addEventListener("resize", () => this.#arrange(), { signal });
  }

  // Only cells that differ are drawn again, and workers walk to their new places.
  show(pictures, seat) {
    const workers = () => [...this.element.querySelectorAll("[data-worker]")], placeOf = (worker) => worker.parentElement.dataset.place;
    const stood = new Map(workers().map((each) => [each.dataset.worker, { place: placeOf(each), at: each.getBoundingClientRect() }]));
    closePopups();
    for (const { name, size, cells } of pictures) {
      const panel = this.#panels.get(name) ?? h("div", { class: "panel", "data-panel": name }, svg("svg", { role: "group", "aria-label": name }));
      const picture = panel.firstChild, drawn = [...picture.children];
      if (picture.getAttribute("viewBox") !== `0 0 ${size.join(" ")}`) picture.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
      cells.forEach((markup, at) => {
        if (drawn[at]?.markup === markup) return;
        if (drawn[at]) drawn[at].outerHTML = markup;
        else picture.insertAdjacentHTML("beforeend", markup);
        picture.children[at].markup = markup;
      });
      for (const cell of drawn.slice(cells.length)) cell.remove();
      this.#panels.set(name, panel);
    }
    this.own = `Seat ${seat}`;
    this.#arrange();
    fill(this.standings, [...this.#panels].map(([name, panel]) => {
      const pp = panel.querySelector('[data-place^="pp:"]'), reveal = () => panel.scrollIntoView({ block: "nearest" });
      return pp && h("button", { class: "quiet", "aria-label": `${name}: ${pp.textContent}`, onclick: reveal }, art(panel.querySelector(".figure").parentElement.innerHTML), pp.textContent.split(" ")[0]);
    }));
    for (const worker of isCalm.matches ? [] : workers()) {
      const before = stood.get(worker.dataset.worker);
      if (before && before.place !== placeOf(worker)) walk(worker, before.at);
    }
  }

  #arrange() {
    const [least, columns] = this.layouts.find(([width, , fewest = 0]) => innerWidth >= width && this.#panels.size >= fewest);
    if (this.#arranged === `${least} ${this.own}` || !this.own) return;
    this.#arranged = `${least} ${this.own}`;
    const named = [...columns.flat(), this.own];
    const others = [...this.#panels].filter(([name]) => !named.includes(name)).map(([, panel]) => panel);
    const find = (name) => ({ ...this.cards, own: this.#panels.get(this.own), others })[name] ?? this.#panels.get(name);
    this.element.dataset.columns = columns.length;
    fill(this.element, columns.map((names) => h("div", { class: "column", tabindex: -1 }, names.map(find))));
  }

  #cells(place) {
    const cells = [...this.element.querySelectorAll(`[data-place="${CSS.escape(place)}"]`)];
    for (const cell of cells) cell.markup = null; // so that it is drawn afresh next time
    return cells;
  }

  // A finger cannot hover, so a tap always opens the menu, which says what a move costs before it is made.
  light(moves, choose) {
    for (const place of new Set(moves.flatMap((move) => move.places))) {
      const here = moves.filter((move) => move.places.includes(place));
      for (const cell of this.#cells(place)) {
        const act = () => (here.length > 1 || isTouch ? this.#offer(cell, here, choose) : choose(here[0]));
        cell.querySelectorAll("title").forEach((title) => title.remove());
        cell.prepend(svg("rect", { class: "halo", rx: 4, width: cell.firstChild.getAttribute("width"), height: cell.firstChild.getAttribute("height") }));
        cell.classList.add("lit", ...(here.every((move) => move.is_minor) ? ["faint"] : []));
        cell.setAttribute("tabindex", 0);
        cell.setAttribute("role", "button");
        cell.setAttribute("aria-label", here.length > 1 ? `${here[0].name}, or ${here.length - 1} more` : spoken(here[0]));
        withTip(cell, here).addEventListener("click", once(act));
        cell.addEventListener("keydown", (event) => {
          if (!["Enter", " "].includes(event.key) || event.repeat) return;
          event.preventDefault();
          act();
        });
      }
    }
  }

  #offer(cell, moves, choose) {
    tip.hidden = true;
    opener = cell;
    fill(menu, choices(moves, choose));
    popUp(menu, cell);
    menu.querySelector("button").focus({ preventScroll: true });
  }

  // Numbers the steps of a plan where they are made.
  number(steps) {
    this.element.querySelectorAll(".badge").forEach((badge) => badge.remove());
    steps.forEach(({ places }, at) => {
      const [cell] = places.length ? this.#cells(places[0]) : [];
      if (!cell) return;
      const x = cell.firstChild.width.baseVal.value - 4 - 17 * cell.querySelectorAll(".badge").length;
      cell.append(svg("g", { class: "badge", transform: `translate(${x} 3)` }, svg("circle", { r: 9 }), svg("text", { y: 4.5 }, at + 1)));
    });
  }

  // On a tablet the departments are longer than the screen.
  reveal(selector) {
    const column = this.element.firstChild, cells = [...column.querySelectorAll(selector)], room = column.getBoundingClientRect();
    const isHidden = (cell) => cell.getBoundingClientRect().bottom > room.bottom || cell.getBoundingClientRect().top < room.top;
    if (cells.length && cells.every(isHidden)) cells[0].closest("div").scrollIntoView({ block: "nearest" });
  }
}
