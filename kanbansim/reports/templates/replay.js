const element = (id) => document.getElementById(id);
const frames = JSON.parse(element("frames").textContent).map(([day, decision, caption, switched, marked]) => (
  { day, decision, caption, switched, marked }
));
const cells = document.querySelectorAll(".kanban-board svg > g");
const panels = document.querySelectorAll(".kanban-board svg");
const log = document.querySelectorAll(".log a");
const last = frames.length - 1;
let now = 0, noting;

function mark(on) {
  for (const cell of frames[now].marked) cells[cell].classList.toggle("changed", on);
  if (on) log[now].setAttribute("aria-current", "step");
  else log[now].removeAttribute("aria-current");
}

function show(wanted) {
  const move = Math.max(0, Math.min(last, wanted));
  mark(false);
  for (const frame of frames.slice(Math.min(now, move) + 1, Math.max(now, move) + 1)) {
    for (const cell of frame.switched) cells[cell].classList.toggle("off");
  }
  now = move;
  mark(true);

  const { day, decision, caption } = frames[now];
  const filtered = element("only-changed").checked && now > 0 && now < last;
  // The first panel, the calendar, says whose go it is.
  panels.forEach((panel, place) => {
    panel.classList.toggle("unchanged", filtered && place > 0 && !panel.querySelector(".changed"));
  });
  element("slider").value = now;
  element("place").textContent = `${day}, move ${now} of ${last}` + (decision === null ? "" : ` (decision ${decision})`);
  element("caption").textContent = caption.join(" · ");
  // Browsers limit how often the address may change, and a key that is held down would pass the limit.
  clearTimeout(noting);
  noting = setTimeout(() => history.replaceState(null, "", now ? `#move-${now}` : location.pathname), 300);
}

function byDay(way) {
  const starts = [...frames.keys()].filter((move) => move && frames[move].day !== frames[move - 1].day);
  show(way > 0 ? starts.find((move) => move > now) ?? last : starts.findLast((move) => move < now) ?? 0);
}

function followAddress() {
  const [, kind, number] = location.hash.match(/^#(move|decision)-(\d+)$/) ?? [];
  if (kind) show(kind === "move" ? +number : frames.findIndex((frame) => frame.decision === +number));
}

element("slider").oninput = (event) => show(event.target.valueAsNumber);
element("back").onclick = () => show(now - 1);
element("next").onclick = () => show(now + 1);
element("back-a-day").onclick = () => byDay(-1);
element("next-day").onclick = () => byDay(1);
element("only-changed").onchange = () => show(now);
log.forEach((line, move) => {
  line.onclick = (event) => { event.preventDefault(); show(move); scrollTo(0, 0); };
});
window.onhashchange = followAddress;
document.onkeydown = (event) => {
  const way = { ArrowLeft: -1, ArrowRight: 1, Home: -last, End: last }[event.key];
  if (!way || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (event.shiftKey && event.key.startsWith("Arrow")) byDay(way);
  else show(now + way);
};

// On a phone the whole board is several screens long, and a move's changes would be out of sight.
element("only-changed").checked = matchMedia("(max-width: 44rem)").matches;
document.querySelectorAll(".stepper, .help").forEach((each) => { each.hidden = false; });
show(0);
followAddress();
