// Stepping through a stored game, with the coach's marks on it.
import { Board, once } from "./board.js";
import { MARKS, cardHeading, dayName, deed, markSign, sameTurn, scrollWithin, showScoring, stepList, storyLines, who } from "./cards.js";
import { address, chooser, fill, get, h, homeLink, keepingFocus, onKeys, post, svg, work } from "./common.js";

const CHART_HEIGHT = 62, MARGIN = 9; // px
const PLAN_PAUSE = 1300; // ms

export async function study(page, { step: firstStep, ...asked }, signal) {
  const game = await get("study", asked), { figures, seat } = game, which = { game: 0, ...asked, seat };
  const story = [{ step: 0, day: game.first_day, words: game.first_day ? "The position that it began from" : "The game as dealt" }, ...game.story];
  const last = story.length - 1, seats = Array.from({ length: game.players }, (_, at) => at + 1);
  const lineAt = (step) => Math.max(0, story.findLastIndex((line) => line.step <= step));
  let at = lineAt(Number(firstStep ?? 0)), points = null, review = null, open = null, planned = null, isLoading = false, timer;

  const prompt = h("div", { class: "prompt", "aria-live": "polite" }), coach = h("div", { class: "coach" });
  const chart = h("div", { class: "chart" }), legend = h("div", { class: "legend" }), charting = h("div", { class: "charting" });
  const log = h("ol", { class: "story clickable", onclick: (event) => {
    const { step } = event.target.closest("li")?.dataset ?? {};
    if (step) go(lineAt(Number(step)));
  } });
  const seatChooser = !game.is_under_way && game.players > 1 && chooser("Seat", seats.map((each) => [each, who(figures, each)]), seat, (other) => {
    location.hash = address("study", { ...which, seat: other, step: story[at].step });
  });
  const board = new Board({ coach: h("aside", { class: "side" }, coach), log: h("section", { class: "card log" }, h("header", {}, h("h2", {}, seatChooser ? "Moves, as seen by" : "Moves"), seatChooser), log) }, signal);
  const stepper = (id, words, title, act) => h("button", { id, title, onclick: act }, words);
  const retry = h("button", { id: "retry", class: "primary", onclick: once(() => tryAgain(open?.first ?? ownTurn()?.step - 1)) }, "Try this turn again");
  page.className = "table study";
  document.title = "Study · kanbansim";
  fill(page, h("header", { class: "bar" }, homeLink(), board.standings, prompt, h("div", { class: "buttons" },
    game.result && h("button", { onclick: () => showScoring(game.result, figures) }, "The scoring"),
    game.is_under_way && h("a", { class: "button", href: address("play", { run: asked.run }) }, "Go on playing"), retry)), board.element,
  h("footer", { class: "timeline" }, h("div", { class: "steppers" },
    stepper("back-a-day", "‹ Day", "Shift and the left arrow", () => byDay(-1)), stepper("back-a-turn", "‹ Turn", "The up arrow", () => byTurn(-1)),
    stepper("back", "‹ Move", "The left arrow", () => byMove(-1)), stepper("next", "Move ›", "The right arrow", () => byMove(1)),
    stepper("next-turn", "Turn ›", "The down arrow", () => byTurn(1)), stepper("next-day", "Day ›", "Shift and the right arrow", () => byDay(1))),
  h("div", { class: "plot" }, chart, charting), legend));

  // The first line of the seat's turn that is under way, or of its next. A workstation belongs to the day's work.
  function ownTurn() {
    const own = story.filter((line) => line.who === seat), isMeeting = (line) => line.part === "meeting";
    const next = own.find((line) => line.step >= story[at].step);
    return next && own.find((line) => line.day === next.day && isMeeting(line) === isMeeting(next));
  }

  async function tryAgain(count) {
    const from = new URLSearchParams({ ...which, step: story[at].step });
    location.hash = address("play", { ...await post("study/retry", { ...which, count }), from });
  }

  // A key that is held down asks for boards faster than they come, so only the latest is fetched.
  async function showBoard() {
    if (isLoading) return;
    isLoading = true;
    try {
      for (let shown = null; shown !== at && !planned;) {
        shown = at;
        const found = await get("study/board", { ...which, count: story[shown].step });
        if (!planned) board.show(found.board, seat);
        page.dataset.step = story[shown].step;
      }
      board.reveal(".changed");
      scrollWithin(log, log.querySelector("[aria-current]"));
    } finally {
      isLoading = false;
    }
  }

  const caption = (figure, words, where) => fill(prompt, who(figures, figure), h("div", {}, h("h1", {}, words), h("p", {}, where)));

  function go(wanted, mark) {
    at = Math.max(0, Math.min(last, wanted));
    const line = story[at];
    planned = null;
    page.classList.remove("planning");
    clearTimeout(timer);
    // Browsers limit how often the address may change.
    timer = setTimeout(() => signal.aborted || history.replaceState(null, "", address("study", { ...which, step: line.step })), 300);
    open = mark ?? (line.who === seat ? markAt(line) : null);
    if (mark) caption(seat, markName(mark), mark.better ? "The board is as it stood when the better plan could begin." : "The board is as it stood before that turn.");
    else caption(line.who, deed(figures, line), [dayName(line.day), `move ${at} of ${last}`, line.outcome].filter(Boolean).join(" · "));
    retry.disabled = !ownTurn();
    log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    log.querySelector(`[data-step="${line.step}"]`)?.setAttribute("aria-current", "step");
    showReview();
    drawChart();
    showBoard();
  }

  const markAt = ({ step }) => review?.marks.find((mark) => mark.first < step && step <= mark.last);
  const goToMark = (mark) => go(lineAt(mark.parting ?? mark.first), mark);
  const byMove = (way) => (planned ? showPlanned(planned.at + way) : go(at + way));

  function byEnds(way, isEnd) {
    const ends = [...story.keys()].filter((line) => isEnd(story[line], story[line + 1]));
    go(way > 0 ? ends.find((line) => line > at) ?? last : ends.findLast((line) => line < at) ?? 0);
  }
  const byTurn = (way) => byEnds(way, (line, next) => !sameTurn(line, next) && !(line.part === "selection" && next?.part === "selection"));
  const byDay = (way) => byEnds(way, (line, next) => line.day !== next?.day);

  const inOrder = () => [...review?.marks ?? []].sort((one, other) => one.first - other.first);

  function nextMark() {
    const marks = inOrder();
    if (marks.length) goToMark(marks.find((mark) => mark.first > (open?.first ?? story[at].step - 1)) ?? marks[0]);
  }

  async function playOut(mark) {
    const { steps } = await post("study/plan", { ...which, count: mark.parting, actions: mark.actions });
    if (open !== mark) return;
    planned = { steps };
    showPlanned(0, true);
  }

  function showPlanned(wanted, goesOn) {
    const place = planned.at = Math.max(0, Math.min(planned.steps.length - 1, wanted)), { words, board: pictures } = planned.steps[place];
    clearTimeout(timer);
    page.classList.add("planning");
    board.show(pictures, seat);
    board.reveal(".changed");
    caption(seat, words, `The better plan, played out: step ${place + 1} of ${planned.steps.length}`);
    showReview();
    if (goesOn && place < planned.steps.length - 1) timer = setTimeout(() => signal.aborted || showPlanned(place + 1, true), PLAN_PAUSE);
  }

  const markName = (mark) => `${dayName(mark.day)}${mark.stage === "meeting" ? ", the meeting" : ""}: ${mark.mark === "best" ? "the best turn" : mark.mark}`;

  function markCard(mark) {
    return h("section", { class: "card turn" }, cardHeading([markSign(mark.mark), " ", markName(mark)], () => { go(at); open = null; showReview(); }),
      mark.why && h("p", { class: "why" }, mark.why), mark.cost && h("p", { class: "soft" }, `It cost ${mark.cost}.`),
      h("footer", {}, mark.better && h("button", { "data-focus": "plan", onclick: () => (planned ? goToMark(mark) : playOut(mark)) }, planned ? "Back to the game" : "▶ The better plan"),
        h("button", { class: "primary", onclick: once(() => tryAgain(mark.first)) }, "Try again"), h("button", { "data-focus": "next mark", title: "M", "aria-label": "The next marked turn", onclick: nextMark }, "Next ›")),
      planned ? h("ol", { class: "planned" }, planned.steps.map(({ words }, place) => h("li", { "aria-current": place === planned.at }, words)))
        : [stepList("Better", mark.better, mark.played), stepList("Played", mark.played, mark.better)]);
  }

  function marksCard() {
    const item = (mark) => h("button", { class: "plan", onclick: () => goToMark(mark) },
      h("span", { class: "head" }, h("b", {}, markSign(mark.mark), " ", markName(mark)), mark.pp), mark.why && h("span", { class: "brief" }, mark.why));
    const lessons = review.marks.filter((mark) => mark.is_lesson), others = inOrder().filter((mark) => !mark.is_lesson);
    return h("section", { class: "card marks" }, cardHeading(lessons.length ? "The lessons of this game" : "No turn was surely a mistake"), lessons.map(item),
      others.length > 0 && h("div", { class: "chips" }, others.map((mark) => h("button", { title: markName(mark), onclick: () => goToMark(mark) }, markSign(mark.mark), ` ${dayName(mark.day)}`))),
      review.notes.map((note) => h("p", { class: "soft" }, note)));
  }

  function showReview() {
    if (review) keepingFocus(() => fill(coach, open ? markCard(open) : marksCard()));
    if (open) coach.scrollIntoView({ block: "nearest" });
  }

  function showLog() {
    fill(log, storyLines(story, figures, (line) => {
      const mark = review?.marks.find((each) => (each.parting ?? each.first) + 1 === line.step);
      return mark && markSign(mark.mark);
    }));
  }

  // Each line ends in its seat's own shape, and has dashes of its own.
  function drawChart() {
    const width = chart.clientWidth, x = (line) => MARGIN + (width - 2 * MARGIN) * line / last, y = (chance) => 4 + (CHART_HEIGHT - 16) * (1 - chance);
    const now = points?.findLast((point) => point.step <= story[at].step);
    const days = [...story.keys()].filter((line) => line && story[line].day !== story[line - 1].day);
    const line = (each) => points.map((point) => `${x(lineAt(point.step)).toFixed(1)},${y(point.chances[each - 1]).toFixed(1)}`).join(" ");
    fill(chart, svg("svg", { viewBox: `0 0 ${width} ${CHART_HEIGHT}`, role: "img", "aria-label": "Each seat's chance of winning, through the game" },
      svg("path", { class: "grid", d: `M${MARGIN} ${y(0.5)}H${x(last)}M${MARGIN} ${y(0)}H${x(last)}${days.map((first) => `M${x(first - 1)} 4V${CHART_HEIGHT}`).join("")}` }),
      days.map((first, day) => svg("text", { x: x(first - 1) + 3, y: CHART_HEIGHT - 2 }, day ? story[first].day : dayName(story[first].day))),
      points && [svg("polygon", { class: `area seat-${seat}`, points: `${x(0)},${y(0)} ${line(seat)} ${x(last)},${y(0)}` }),
        seats.map((each) => svg("polyline", { class: `seat-${each}${each === seat ? " own" : ""}`, points: line(each) }))],
      svg("path", { class: "cursor", d: `M${x(at)} 0V${CHART_HEIGHT}` }),
      review?.marks.map((mark) => {
        const chance = points?.findLast((point) => point.step <= mark.last)?.chances[seat - 1] ?? 0.5;
        return svg("g", { class: `sign ${mark.mark}`, transform: `translate(${x(lineAt(mark.last))} ${Math.max(9, Math.min(y(chance), y(0) - 7))})`, onpointerdown: (event) => { event.stopPropagation(); goToMark(mark); } },
          svg("title", {}, markName(mark)), svg("circle", { r: 8.5 }), svg("text", { y: 3.6 }, MARKS[mark.mark]));
      })));
    fill(legend, h("b", {}, "Win chance"), seats.map((each) => h("span", { title: figures[each].name },
      svg("svg", { class: "dash", viewBox: "0 0 16 4" }, svg("polyline", { class: `seat-${each}${each === seat ? " own" : ""}`, points: "0,2 16,2" })), who(figures, each), now ? `${Math.round(100 * now.chances[each - 1])}%` : "–")));
  }

  function scrub(event) {
    const { left, width } = chart.getBoundingClientRect();
    if (event.buttons === 1 && (event.type === "pointerdown" || chart.hasPointerCapture(event.pointerId))) go(Math.round(last * (event.clientX - left - MARGIN) / (width - 2 * MARGIN)));
    if (event.type === "pointerdown") chart.setPointerCapture(event.pointerId);
  }

  async function findChances() {
    ({ points } = await work(charting, "Working out the win chances", "study/chances", which, signal) ?? { points: null });
    if (!points) fill(charting, h("button", { onclick: findChances }, "Show the win chances"));
    drawChart();
  }

  const offerReview = () => fill(coach, h("button", { id: "review", class: "primary wide", onclick: findMarks }, game.is_own ? "Review my play" : `Review seat ${seat}'s play`));

  async function findMarks() {
    try {
      review = await work(coach, "Reviewing each turn", "study/review", which, signal);
    } finally {
      if (!review) offerReview();
    }
    showLog();
    go(at);
  }

  chart.addEventListener("pointerdown", scrub);
  chart.addEventListener("pointermove", scrub);
  addEventListener("resize", drawChart, { signal });
  onKeys(signal, {
    ArrowRight: () => byMove(1), ArrowLeft: () => byMove(-1), ArrowDown: () => byTurn(1), ArrowUp: () => byTurn(-1),
    "Shift+ArrowRight": () => byDay(1), "Shift+ArrowLeft": () => byDay(-1), Home: () => go(0), End: () => go(last),
    m: nextMark, Escape: () => go(at, open),
  });
  showLog();
  go(at);
  findChances();
  if (game.is_own) findMarks();
  else offerReview();
}
