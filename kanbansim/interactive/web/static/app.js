// The part of the address after # names the page, so that a reload comes back to it.
import { closePopups } from "./board.js";
import { h, say } from "./common.js";
import { home } from "./home.js";
import { play } from "./play.js";
import { setup } from "./setup.js";
import { study } from "./study.js";

const PAGES = { play, study, setup };
let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving, [name, query] = location.hash.slice(1).split("?");
  const page = h("main", { id: "page" }, h("p", { class: "loading" }, "Loading…"));
  closePopups();
  document.getElementById("page").replaceWith(page);
  try {
    await (Object.hasOwn(PAGES, name) ? PAGES[name] : home)(page, Object.fromEntries(new URLSearchParams(query)), signal);
  } catch (error) {
    page.replaceChildren(h("div", { class: "card failure" }, h("h1", {}, "This cannot be shown"), h("p", {}, error.message),
      h("button", { onclick: route }, "Try again"), " ", h("a", { class: "button", href: "#" }, "Home")));
  }
}

addEventListener("hashchange", route);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  say(event.reason.message);
});
route();
