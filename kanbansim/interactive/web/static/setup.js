// Setting up a position. The server asks the questions and checks the answers; this keeps the draft.
import { BESIDE_A_FORM, Board, once } from "./board.js";
import { showPlans } from "./cards.js";
import { address, art, fill, get, h, homeLink, keepingFocus, post, work } from "./common.js";
import { field, tableFields } from "./home.js";

const FIRST_SECTION = "The moment";

export async function setup(page, _, signal) {
  const choices = await get("choices"), kept = JSON.parse(localStorage.draft ?? "null");
  const shown = kept && await post("setup", kept).catch(() => null);
  document.title = "Set up a position · kanbansim";
  if (shown) edit(page, shown, kept.section, choices, signal);
  else begin(page, choices, signal);
}

function begin(page, choices, signal) {
  const chosen = { players: 4, seat: 1, day: 7, variants: [], difficulty: [] }, card = h("section", { class: "card new" });
  const start = async () => edit(page, await post("setup", { draft: chosen, day: chosen.day, seat: chosen.seat, section: FIRST_SECTION }), FIRST_SECTION, choices, signal);

  function draw() {
    const { table, rules } = tableFields(chosen, choices, draw, false);
    fill(card, h("h2", {}, "Set up a position"), h("p", {}, "You start from a likely position for that day, and change what differs at your table."), table,
      field("Day", h("input", { id: "day", type: "number", min: 1, value: chosen.day, "aria-label": "Day", oninput: ({ target }) => { chosen.day = target.value || 1; } }),
        h("p", { class: "soft" }, "A guess will do. A week has about five days.")),
      rules, h("button", { id: "start", class: "primary wide", onclick: once(start) }, "Start from a likely position"));
  }
  draw();
  page.className = "home narrow";
  fill(page, h("header", {}, homeLink()), card);
}

function edit(page, shown, section, choices, signal) {
  let queue = Promise.resolve(), pending = 0, advising = null, pointedAt = null;
  const board = new Board({}, signal, BESIDE_A_FORM), status = h("div", { class: "prompt", "aria-live": "polite" });
  const tabs = h("nav", { class: "chips" }), questions = h("div", { class: "questions" }), coach = h("div", { class: "coach" }), assumed = h("div");
  const strength = h("select", { "aria-label": "The rivals' strength, if you play on" }, choices.strengths.map(({ name }) => h("option", { value: name, selected: name === "Strong" }, `against ${name}`)));
  const actions = [
    h("button", { id: "advise", class: "primary", onclick: advise }, "Ask for advice"),
    h("button", { id: "save", onclick: once(save) }, "Save as JSON"),
    h("button", { id: "play-on", onclick: once(async () => { location.hash = address("play", await post("setup/play", { draft: shown.draft, strength: strength.value })); }) }, "Play on"),
  ];
  const startAgain = () => {
    if (!confirm("Throw this position away, and start another?")) return;
    localStorage.removeItem("draft");
    begin(page, choices, signal);
  };
  page.className = "table setup";
  fill(page, h("header", { class: "bar" }, homeLink(), status, h("div", { class: "buttons" }, actions, shown.draft.players > 1 && strength, h("button", { class: "quiet", onclick: startAgain }, "Start again"))),
    h("div", { class: "beside" }, board.element, h("section", { class: "card form" }, tabs, h("div", { class: "scroll" }, coach, assumed, questions))));

  // Clicks may come faster than the answers, and each builds on the last.
  function send(values) {
    pending += 1;
    page.dataset.state = "busy";
    queue = queue.catch(() => {}).then(async () => {
      try {
        const isMove = "section" in values && values.section !== section;
        section = values.section ?? section;
        shown = await post("setup", { draft: shown.draft, section, ...values });
        if (values.key) dropAdvice();
        keepingFocus(draw);
        if (isMove) questions.parentElement.scrollTop = 0;
        if (!values.key) questions.querySelector(".pointed")?.scrollIntoView({ block: "center" });
      } finally {
        pending -= 1;
        page.dataset.state = pending ? "busy" : "ready";
      }
    });
  }

  function goTo(name, key) {
    pointedAt = key;
    send({ section: name });
  }

  function question({ key, label, pool, is_guess: isGuess, is_list: isList, chosen, answers, least, most, across }) {
    const face = ({ art: drawing, size, label: words }) => (drawing ? art(drawing, size) : words);
    const named = (answer) => ({ title: answer.art && answer.label, "aria-label": answer.label });
    const filled = [...chosen.entries()].filter(([, choice]) => choice !== null);
    const isWordy = answers?.some((answer) => !answer.art && answer.label.length > 24);
    return h("div", { class: `question${isGuess ? " guess" : ""}${isList ? " list" : ""}${key === pointedAt ? " pointed" : ""}`, role: "group", "aria-label": label, "data-key": key },
      h("span", { class: "label" }, label),
      isList && h("div", { class: "chips slots" }, chosen.slice(0, (filled.at(-1)?.[0] ?? -1) + 1).map((choice, slot) => (choice === null ? h("span", { class: "gap" }, "gap")
        : h("button", { "aria-label": `Remove ${answers[choice].label}`, title: `Remove ${answers[choice].label}`, onclick: () => send({ key, slot }) }, face(answers[choice])))),
      filled.length ? h("button", { class: "quiet clear", "data-focus": `${key} clear`, onclick: () => send({ key }) }, "Clear") : h("span", { class: "soft" }, "None"),
      isGuess && filled.length > 0 && h("span", { class: "soft" }, "A guess: your first click below replaces it.")),
      answers ? h("div", { class: `chips answers${isWordy ? " wordy" : ""}`, "data-across": across, "data-pool": pool }, answers.map((answer, choice) => h("button", {
        ...named(answer), class: answer.is_taken && isList ? "taken" : "", "data-choice": choice, "data-focus": `${key} ${choice}`,
        ...(isList ? {} : { "aria-pressed": choice === chosen[0] }), onclick: () => send({ key, choice }),
      }, face(answer))))
        : h("input", { type: "number", min: least, max: most, value: least + chosen[0], "aria-label": label, "data-focus": key,
          onfocus: ({ target }) => target.select(), onchange: ({ target }) => target.value && target.reportValidity() && send({ key, choice: target.valueAsNumber - least }) }));
  }

  function draw() {
    const { sections, problem } = shown, following = sections[sections.findIndex(({ name }) => name === section) + 1];
    const guesses = sections.filter((each) => each.is_guess).map(({ name }) => name);
    localStorage.draft = JSON.stringify({ draft: shown.draft, section });
    board.show(shown.board, shown.seat);
    fill(status, h("div", { class: problem ? "problem" : "" }, h("h1", {}, problem ? "⚠ This does not add up yet" : "✓ This position adds up"),
      h("p", {}, problem ?? (guesses.length ? "Click whatever differs from your table. Dashed answers are guesses." : "Ask for advice, save it, or play on."))));
    for (const button of actions) button.disabled = Boolean(problem);
    fill(tabs, sections.map(({ name, is_guess: isGuess }) => h("button", { "aria-pressed": name === section, "data-focus": name, onclick: () => goTo(name) }, name, !isGuess && " ✓")));
    const lines = [guesses.length > 0 && `Still as in the likely position: ${guesses.join(", ")}.`, ...shown.assumed].filter(Boolean);
    fill(assumed, lines.length > 0 && h("details", { class: "assumed", open: assumed.firstChild?.open }, h("summary", {}, `What is assumed (${lines.length})`), lines.map((line) => h("p", {}, line))));
    fill(questions, section === "Training" && h("p", { class: "soft" }, "Where markers share a step, click the top one last."), shown.questions.map(question),
      following && h("button", { class: "wide", "data-focus": "following", onclick: () => goTo(following.name) }, `Next: ${following.name} ›`));
  }

  function dropAdvice() {
    advising?.abort();
    fill(coach);
    board.number([]);
  }

  async function advise() {
    dropAdvice();
    advising = new AbortController();
    questions.parentElement.scrollTop = 0;
    const advice = await work(coach, "Trying out plans", "setup/advice", { draft: shown.draft }, AbortSignal.any([signal, advising.signal]));
    if (advice) showPlans(coach, "Advice", advice, board, dropAdvice);
    if (advice && assumed.firstChild) assumed.firstChild.open = true;
  }

  async function save() {
    const href = URL.createObjectURL(new Blob([(await post("setup/file", { draft: shown.draft })).text], { type: "application/json" }));
    h("a", { href, download: "position.json" }).click();
  }

  board.element.addEventListener("click", ({ target }) => {
    const place = `${target.closest("[data-place]")?.dataset.place}:`, panel = target.closest("[data-panel]")?.dataset.panel;
    const [, name, key] = shown.places.find(([start]) => place.startsWith(`${start}:`)) ?? [null, shown.sections.find((each) => each.name === panel)?.name];
    if (name) goTo(name, key);
  });
  draw();
  page.dataset.state = "ready";
}
