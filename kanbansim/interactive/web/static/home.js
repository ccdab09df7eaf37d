// The first page: a new game, the person's games and results, and what else the folder holds.
import { once } from "./board.js";
import { ordinal } from "./cards.js";
import { address, chooser, fill, get, h, keepingFocus, plural, post } from "./common.js";

const GAMES_SHOWN = 8;
const when = (time) => new Date(time * 1000).toLocaleString(undefined, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
const seats = (count) => Array.from({ length: count }, (_, at) => [at + 1, at + 1]);
const tableName = (players) => (players === 1 ? "Solo" : `${players} players`);
export const field = (label, ...content) => h("div", { class: "field" }, h("span", { class: "label" }, label), h("div", {}, content));

// The players, the seat and the rules, which a new game and a new position both need.
export function tableFields(chosen, choices, draw, anySeat) {
  const set = (changes) => { Object.assign(chosen, changes); keepingFocus(draw); };
  const boxes = (key, options) => h("div", { class: `boxes ${key}` }, options.map(([value, words, about]) => h("label", {}, h("input", {
    type: "checkbox", value, checked: chosen[key].includes(value),
    onchange: ({ target }) => { chosen[key] = target.checked ? [...chosen[key], value] : chosen[key].filter((each) => each !== value); },
  }), words, " ", h("span", { class: "soft" }, about))));
  return {
    set,
    table: [
      field("Players", chooser("Players", [[1, "Solo"], ...seats(4).slice(1)], chosen.players, (players) => set({ players, seat: chosen.seat && Math.min(chosen.seat, players) }))),
      chosen.players > 1 && field("Your seat", chooser("Your seat", [...(anySeat ? [[null, "Any"]] : []), ...seats(chosen.players)], chosen.seat, (seat) => set({ seat }))),
    ],
    rules: [
      field("Variants", boxes("variants", choices.variants)),
      chosen.players === 1 && field("Difficulty cards", boxes("difficulty", choices.difficulty.map((words, at) => [at + 1, `${at + 1}. ${words}`])),
        h("p", { class: "soft" }, choices.solo_note)),
    ],
  };
}

function newGame(choices) {
  const chosen = { players: 4, seat: null, strength: "Regular", variants: [], difficulty: [], ...JSON.parse(localStorage.table ?? "{}"), seed: null };
  const card = h("section", { class: "card new" });
  chosen.variants = chosen.variants.filter((name) => choices.variants.some(([each]) => each === name));

  async function start({ target }) {
    localStorage.table = JSON.stringify(chosen);
    target.disabled = true;
    location.hash = address("play", await post("games", chosen).finally(() => { target.disabled = false; }));
  }

  function draw() {
    const { set, table, rules } = tableFields(chosen, choices, draw, true), strengths = choices.strengths;
    fill(card, h("h2", {}, "A new game"), table,
      chosen.players > 1 && field("Rivals", chooser("Rivals", strengths.map(({ name }) => [name, name]), chosen.strength, (strength) => set({ strength })),
        h("p", { class: "soft" }, strengths.find(({ name }) => name === chosen.strength)?.words)),
      rules,
      field("Deal", h("input", { id: "seed", type: "number", min: 0, value: chosen.seed, placeholder: "Random", "aria-label": "The seed of the deal",
        oninput: ({ target }) => { chosen.seed = target.value || null; } }), " ", h("span", { class: "soft" }, "The same number gives the same deal.")),
      h("button", { id: "start", class: "primary wide", onclick: once(start) }, "Start the game"));
  }
  draw();
  return card;
}

function outcome(game) {
  if (!game.over) return game.day ? `Day ${game.day}` : "Setup";
  return `${game.players === 1 ? game.rank.replace("Unranked", "Won") : game.won ? "Won" : ordinal(game.place)}, ${game.pp} PP`;
}

function gameRow(game, _, games) {
  const earlier = games.find(({ run }) => game.source.endsWith(` of ${run}`));
  const source = earlier ? `${game.source.slice(0, -earlier.run.length)}your game of ${when(earlier.time)}` : game.source;
  const details = [source && `Taken up on ${source}`, game.rules !== "Kanban EV" && game.rules, when(game.time)].filter(Boolean);
  return h("li", {}, h("b", { class: `outcome ${game.won ? "won" : ""}` }, outcome(game)),
    h("div", {}, `${tableName(game.players)} · ${game.against}`, h("p", { class: "soft" }, details.join(" · "))),
    h("a", { class: `button ${game.over ? "" : "primary"}`, href: address(game.over ? "study" : "play", { run: game.run }) }, game.over ? "Study" : "Go on"));
}

function runRow({ run, problem, games, players, bots, rules }) {
  const number = h("input", { type: "number", min: 0, max: games - 1, value: 0, "aria-label": `The game of ${run}` });
  const about = problem ?? `${games.toLocaleString()} game${games === 1 ? "" : "s"} · ${tableName(players)} · ${bots.length > 4 ? plural(bots.length, "bot") : bots.join(", ")} · ${rules}`;
  return h("li", {}, h("div", {}, run, h("p", { class: "soft" }, about)), games > 1 && h("label", {}, "Game ", number),
    games > 0 && h("button", { onclick: () => number.reportValidity() && (location.hash = address("study", { run, game: number.value || 0 })) }, "Study"));
}

function listed(heading, rows, instead) {
  const list = (some) => h("ul", { class: "rows" }, some), older = rows.slice(GAMES_SHOWN);
  return (rows.length > 0 || instead) && h("section", { class: "card" }, h("h2", {}, heading), rows.length ? list(rows.slice(0, GAMES_SHOWN)) : h("p", { class: "soft" }, instead),
    older.length > 0 && h("details", {}, h("summary", {}, `${older.length} older`), list(older)));
}

export async function home(page) {
  const [choices, { folder, games, record, runs, reports }] = await Promise.all([get("choices"), get("home")]);
  document.title = "kanbansim";
  page.className = "home";
  fill(page, h("header", {}, h("h1", {}, "kanbansim"), h("p", {}, "Play Kanban EV against bots, study your games, and get advice on a real table.")),
    h("div", { class: "halves" },
      h("div", {}, newGame(choices), h("section", { class: "card" }, h("h2", {}, "A position from your own table"),
        h("p", {}, "Copy it onto the board, and then ask for advice or play on from there."), h("a", { id: "setup", class: "button wide", href: "#setup" }, "Set up a position"))),
      h("div", {}, listed("Your games", games.map(gameRow), "None yet. Every game is saved after each move, so you can leave whenever you like."),
        record.length > 0 && h("section", { class: "card" }, h("h2", {}, "Your results"), h("table", { id: "record" },
          h("tr", {}, ["Against", "Players", "Won", "Average PP", "Best"].map((name) => h("th", { scope: "col" }, name))),
          record.map((row) => h("tr", {}, h("th", { scope: "row" }, row.against), [row.players, `${row.won} of ${row.played}`, row.pp, row.best].map((value) => h("td", {}, value)))))),
        listed("Games between bots", runs.map(runRow)),
        listed("Reports", reports.map(({ name, address: href, time }) => (
          h("li", {}, h("div", {}, h("a", { href, target: "_blank", rel: "noopener noreferrer" }, name), h("p", { class: "soft" }, when(time))))
        ))))),
    h("footer", {}, h("p", {}, `Games are kept in ${folder}.`), h("p", {}, "An unofficial project. Kanban EV is by Vital Lacerda, published by Eagle-Gryphon Games.")));
}
