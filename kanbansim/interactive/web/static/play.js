// Playing a game.
import { Board, closePopups, moveFocus, once, withTip } from "./board.js";
import { cardHeading, deed, markSign, showPlans, showScoring, stepList, storyLines, who } from "./cards.js";
import { address, art, chooser, fill, get, h, homeLink, keepingFocus, onKeys, plural, post, say, work } from "./common.js";

const PACES = [["step", "Step"], ["watch", "Watch"], ["skip", "Skip"]];
const PAUSES = { selection: 550, work: 1000, meeting: 1100 }; // ms
const KEY = [
  ["Gold outline", "can be clicked. Point at it to see what it costs and gives."],
  ["Blue dashes", "changed since your last move."],
  ["2 +1", "you have 2, and get 1 more when the turn ends."],
  ["★", "this part has had its Double Upgrade."],
  ["A faint part in Assembly", "it is upgraded, so it must be provided first."],
  ["▲ ▼", "the warehouse lies above or below a Kanban card's line."],
  ["Keys", "arrows and Enter to move, E to end the turn, U to undo, H for a hint, S to skip."],
];

// `from` is where in the study of a game this second try began.
export async function play(page, { run, from }, signal) {
  let table = await get("table", { run }), pace = localStorage.pace ?? "watch";
  let goOn = null; // while the rivals' steps are shown: moves to the next, or with true skips the rest
  let hinting = null, plan = null, isKeyboard = false, hasVerdict = null, told = [];

  const prompt = h("div", { class: "prompt", "aria-live": "polite" }), buttons = h("div", { class: "buttons" });
  const coach = h("div", { class: "coach" }), verdict = h("div", { class: "coach" }), paces = h("header");
  const log = h("ol", { class: "story", tabindex: 0, "aria-label": "What has happened" });
  const notes = h("details", {}, h("summary", {}, "Notes on this game, and its signs"),
    [`Rules: ${table.rules}.`, ...table.notes].map((note) => h("p", {}, note)), KEY.map(([sign, meaning]) => h("p", {}, h("b", {}, `${sign}: `), meaning)));
  const board = new Board({ coach: h("aside", { class: "side" }, verdict, coach), log: h("section", { class: "card log" }, paces, log, notes) }, signal);
  const undoButton = h("button", { id: "undo", title: "Take back your last move (U)", onclick: () => undo(1) }, "↶ Undo");
  const hintButton = h("button", { id: "hint", title: "Ask the coach (H)", onclick: hint }, "Hint");
  const isReady = () => page.dataset.state === "ready";
  page.className = "table";
  fill(page, h("header", { class: "bar" }, homeLink(), board.standings, prompt, buttons, h("div", { class: "tools" }, undoButton, hintButton)), board.element);

  function setState(state) {
    page.dataset.state = state;
    for (const name of ["watching", "over"]) page.classList.toggle(name, state === name);
    undoButton.disabled = state !== "ready" || !table.decisions.length;
    hintButton.disabled = state !== "ready";
  }

  function showPaces() {
    keepingFocus(() => fill(paces, h("h2", {}, "Moves"), h("span", { class: "soft" }, "Rivals:"), chooser("Rivals' turns", PACES, pace, (chosen) => {
      localStorage.pace = pace = chosen;
      showPaces();
      goOn?.(pace === "skip");
    })));
  }

  function showLog(upTo) {
    const story = table.story.filter((line) => line.step <= upTo);
    const goesOn = told.length > 0 && told.every((line, at) => line.step === story[at]?.step && line.words === story[at].words);
    if (!goesOn) fill(log);
    log.append(...storyLines(story, table.figures, ({ step }) => {
      const back = () => undo(table.decisions.length - table.decisions.indexOf(step)), words = "Go back to before this move";
      return table.decisions.includes(step) && h("button", { class: "quiet back", tabindex: -1, title: words, "aria-label": words, onclick: back }, "↶");
    }, goesOn ? told.length : 0));
    told = story;
    if (!story.length) fill(log, h("li", { class: "soft" }, "Point at anything that is lit to see what it costs and gives."));
    log.scrollTop = log.scrollHeight;
  }

  function shiftPips({ spent, left, banked }) {
    const words = left || !banked ? `${plural(left, "shift")} left${banked ? ` + ${banked} banked` : ""}` : `${plural(banked, "Banked Shift")} to spend`;
    const pips = Object.entries({ spent, left, banked }).map(([kind, number]) => Array.from({ length: number }, () => h("i", { class: kind })));
    return h("span", { class: "shifts-left" }, pips, words);
  }

  function show() {
    const moves = table.moves.map((move, number) => ({ ...move, number })), { result } = table;
    const heading = result?.headline ?? table.prompt.asked;
    document.title = `${heading} · kanbansim`;
    board.show(table.board, table.seat);
    board.light(moves, move);
    board.reveal(".lit:not(.faint)");
    showLog(Infinity);
    fill(prompt, !result && who(table.figures, table.seat), h("div", {}, h("h1", {}, heading), h("p", {}, result ? "The game is over, and saved." : table.prompt.how)),
      table.prompt?.shifts && shiftPips(table.prompt.shifts));
    fill(buttons, result ? [h("button", { onclick: scoring }, "The scoring"), studyLink()] : moves.filter((each) => !each.places.length).map((each) => (
      withTip(h("button", { class: table.prompt.shifts?.left && each.verb === "end_turn" ? "lit" : "primary lit", "data-move": each.number, "data-verb": each.verb, onclick: once(() => move(each)) }, each.art.map((sign) => art(sign)), each.label), [each])
    )));
    setState(result ? "over" : "ready");
    if (plan) showPlans(coach, "The rest of the plan", { plans: [plan], notes: [] }, board, dropHint);
    if (isKeyboard) board.element.querySelector(".lit")?.focus();
    if (table.has_tried !== hasVerdict) judge();
    if (result) scoring();
  }

  const studyLink = () => h("a", { class: "button primary", href: address("study", { run }) }, "Study this game");
  const scoring = () => showScoring(table.result, table.figures, studyLink(), h("a", { class: "button", href: "#" }, "Home"));

  // Whatever goes wrong, the page then shows the game as it is saved.
  async function change(path, values, thenShow = () => {}) {
    if (!isReady()) return;
    setState("busy");
    closePopups();
    try {
      table = await post(path, { run, version: table.version, ...values });
      await thenShow();
    } catch (error) {
      say(error.message);
      dropHint();
      table = await get("table", { run }).catch(() => table);
    }
    if (!signal.aborted) show();
  }

  function move(chosen) {
    if (!isReady()) return;
    const rest = plan && chosen.steps.every((words, at) => plan.steps[at]?.words === words) && plan.steps.slice(chosen.steps.length);
    dropHint();
    if (rest?.length) plan = { steps: rest };
    change("table/move", { move: chosen.number }, watchRivals);
  }

  function undo(count) {
    if (undoButton.disabled) return;
    dropHint();
    change("table/undo", { count });
  }

  async function watchRivals() {
    const news = table.story.filter((line) => line.step >= table.decisions.at(-1));
    if (pace === "skip" || news.every((line) => line.who === table.seat)) return;
    fill(buttons, h("button", { id: "next", title: "The right arrow", onclick: () => goOn?.(false) }, "Next ›"),
      h("button", { id: "skip", class: "primary", title: "S", onclick: once(() => goOn?.(true)) }, table.result ? "Skip to the end" : "Skip to my move"));
    for (const line of news) {
      let timer;
      const skips = new Promise((resolve) => { goOn = resolve; }), isOwn = line.who === table.seat;
      board.show((await get("table/board", { run, version: table.version, count: line.step })).board, table.seat);
      board.reveal(".changed");
      setState("watching");
      showLog(line.step);
      fill(prompt, who(table.figures, line.who), h("div", {}, h("h1", {}, deed(table.figures, line)), h("p", {}, line.outcome)));
      if (pace !== "step" || isOwn) timer = setTimeout(goOn, isOwn ? PAUSES.selection : PAUSES[line.part], false);
      const isSkipped = await skips;
      clearTimeout(timer);
      if (isSkipped || signal.aborted) break;
    }
    goOn = null;
  }

  function dropHint() {
    hinting?.abort();
    hinting = plan = null;
    fill(coach);
    board.number([]);
  }

  async function hint() {
    if (!isReady()) return;
    dropHint();
    hinting = new AbortController();
    const finding = work(coach, "Trying out plans", "table/hint", { run, version: table.version }, AbortSignal.any([signal, hinting.signal]));
    coach.scrollIntoView({ block: "nearest" });
    const advice = await finding;
    if (advice) showPlans(coach, "Hint", advice, board, dropHint, (open) => { plan = open; });
  }

  const backToStudy = () => from && h("a", { class: "button", href: `#study?${from}` }, "‹ Back to the study");

  async function judge() {
    hasVerdict = table.has_tried;
    fill(verdict, !hasVerdict && table.source && h("section", { class: "card verdict-to-come" }, h("h2", {}, from ? "A second try" : "Playing on"),
      h("p", {}, "Play this turn, and the coach will say how you did."), from && h("footer", {}, backToStudy())));
    const found = hasVerdict && await work(verdict, "Judging your turn", "table/verdict", { run }, signal);
    if (!found || !hasVerdict) return;
    const [now, then] = found.tries;
    const tried = (name, turn) => turn && h("p", {}, h("b", {}, `${name}: `), turn.mark && markSign(turn.mark), ` ${turn.played}.`, h("span", { class: "soft" }, turn.cost ? ` It costs ${turn.cost}.` : " No plan was surely better."));
    fill(verdict, h("section", { class: "card verdict" }, cardHeading(found.headline, () => fill(verdict)), tried("Now", now), tried("In the game", then),
      now.why && h("p", { class: "why" }, now.why),
      now.better && h("details", {}, h("summary", {}, "Show the better plan"), stepList("Better", now.better, now.played)),
      h("footer", {}, !table.result && h("button", { onclick: () => undo(table.decisions.length) }, "Try it once more"), backToStudy())));
    verdict.scrollIntoView({ block: "nearest" });
  }

  const around = (way) => () => (goOn ? way > 0 && goOn(false) : moveFocus(page.querySelectorAll(".lit"), way));
  onKeys(signal, {
    u: () => undo(1), h: hint, s: () => goOn?.(true), Escape: () => goOn?.(true),
    e: (event) => event.repeat || buttons.querySelector("[data-verb=end_turn], [data-verb=pass]")?.click(),
    ArrowRight: around(1), ArrowDown: around(1), ArrowLeft: around(-1), ArrowUp: around(-1),
  });
  addEventListener("keydown", () => { isKeyboard = true; }, { signal });
  addEventListener("pointerdown", () => { isKeyboard = false; }, { signal });
  addEventListener("resize", () => { log.scrollTop = log.scrollHeight; }, { signal });
  signal.addEventListener("abort", () => goOn?.(true));
  showPaces();
  show();
}
