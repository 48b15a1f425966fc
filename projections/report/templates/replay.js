// Steps through each fight. The page is complete without this; here it gains a board that moves.
// Text only ever reaches the page through textContent, or as a copy of what is already there.

const MEASURES = ["stun", "end", "body"];
const HAS_ITS_OWN_KEYS = "input:not([type=range]), textarea, select, [contenteditable], .wide";
const INVITATION = "Press Play, drag the slider, or step with the ← and → keys.";

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

const numberOf = (entry) => entry.id.replace("blow-", "");

function drawFighter(tr, row, before) {
  tr.hidden = !row;
  if (!row) return;
  const [name, gauges, band, dcv, conditions, remarks, acting, out] = row;
  tr.dataset.acting = acting;
  tr.classList.toggle("out", out);
  tr.querySelector(".name").textContent = name;
  const tags = (texts, className) => texts.flatMap((text) => [element("span", className, text), " "]);
  tr.querySelector(".conditions").replaceChildren(...tags(conditions, "tag condition"));
  tr.querySelector(".remarks").replaceChildren(...tags(remarks, "tag"));
  tr.querySelectorAll(".gauge").forEach((cell, index) => {
    cell.hidden = index >= gauges.length;
    if (cell.hidden) return;
    const [value, most] = gauges[index];
    const comparable = before && before[1].length === gauges.length;
    const step = comparable ? value - before[1][index][0] : 0;
    cell.colSpan = band ? 3 : 1;
    cell.className = `gauge ${band ? "band" : MEASURES[index]}${step ? " moved" : ""}`;
    cell.dataset.step = step && !band ? `${step > 0 ? "+" : "−"}${Math.abs(step)}` : "";
    cell.querySelector(".reading").textContent = band || (most < 0 ? "–" : `${value}/${most}`);
    cell.querySelector(".bar i").style.width = `${(100 * Math.max(0, value)) / Math.max(1, most)}%`;
  });
  if (dcv) tr.querySelector(".dcv").textContent = dcv;
}

class Replay {
  constructor(section) {
    const find = (selector) => section.querySelector(selector);
    this.section = section;
    this.histories = JSON.parse(find("script").textContent);
    this.fighters = [...section.querySelectorAll(".fighter")];
    this.entries = [...section.querySelectorAll(".log > li")];
    // An address such as #entry-40 means the replay. With an element of that id, the browser would go to the list.
    for (const entry of this.entries) entry.id = entry.id.replace("entry-", "blow-");
    [this.panel, this.card, this.cursor, this.place] = [".replay", ".now", ".cursor", ".place"].map(find);
    [this.scrubber, this.speed, this.button] = ["input", "select", ".play"].map(find);
    this.last = this.entries.length - 1;
    this.timer = null;
    this.showsWorking = matchMedia("(min-width: 56rem)").matches;

    this.button.addEventListener("click", () => this.toggle());
    find(".back").addEventListener("click", () => this.seek(this.at - 1));
    find(".forward").addEventListener("click", () => this.seek(this.at + 1));
    this.scrubber.addEventListener("input", () => this.seek(this.scrubber.valueAsNumber));
    find(".lanes")?.addEventListener("click", (event) => {
      const plot = find(".overlay").getBoundingClientRect();
      this.visit(Math.floor(((event.clientX - plot.left) / plot.width) * this.entries.length));
    });
    for (const part of [find(".controls"), this.card, this.cursor]) if (part) part.hidden = false;
    section.classList.add("live");
    this.show(0);
  }

  show(at) {
    this.entries[this.at]?.removeAttribute("aria-current");
    this.at = Math.min(this.last, Math.max(0, at));
    const entry = this.entries[this.at];
    const number = numberOf(entry);
    entry.setAttribute("aria-current", "step");
    this.section.dataset.entry = number;
    this.drawBoard(this.at);

    const told = entry.querySelector(".told").cloneNode(true);
    this.showsWorking = this.card.querySelector(".working")?.open ?? this.showsWorking;
    told.querySelector(".working")?.toggleAttribute("open", this.showsWorking);
    const hadFocus = this.card.contains(document.activeElement);
    this.card.replaceChildren(element("p", "eyebrow", `#${number} · ${entry.dataset.when}`), told);
    if (!this.at && this.last) this.card.append(element("p", "quiet", INVITATION));
    if (hadFocus) (told.querySelector("summary") ?? this.panel).focus({ preventScroll: true });

    this.scrubber.value = this.at;
    this.scrubber.style.setProperty("--done", `${this.last ? (100 * this.at) / this.last : 100}%`);
    this.scrubber.setAttribute("aria-valuetext", `Entry ${number}, ${entry.dataset.when}`);
    this.place.textContent = `${this.at + 1} / ${this.entries.length}`;
    if (this.cursor) this.cursor.style.left = `${(100 * (this.at + 0.5)) / this.entries.length}%`;
  }

  drawBoard(at) {
    const rowAt = (rows, place) => rows.findLast(([from]) => from <= place)?.[1];
    this.histories.forEach((rows, index) => drawFighter(this.fighters[index], rowAt(rows, at), rowAt(rows, at - 1)));
    for (const side of this.panel.querySelectorAll("table")) side.hidden = !side.querySelector(".fighter:not([hidden])");
  }

  seek(at) {
    this.pause();
    this.show(at);
    this.remember();
  }

  // A jump from elsewhere on the page, from which Back returns.
  visit(at) {
    keepPlace();
    history.pushState(null, "");
    this.seek(at);
    this.bringIntoView();
  }

  bringIntoView() {
    this.panel.scrollIntoView();
    this.panel.focus({ preventScroll: true });
  }

  remember() {
    keepPlace(`#entry-${numberOf(this.entries[this.at])}`);
  }

  get pixelsInView() {
    const box = this.panel.querySelector(".stage").getBoundingClientRect();
    return Math.min(box.bottom, innerHeight) - Math.max(box.top, 0);
  }

  toggle() {
    if (this.timer !== null) return this.pause();
    this.show(this.at === this.last ? 0 : this.at + 1);
    this.carryOn();
  }

  carryOn() {
    if (this.at === this.last) return this.seek(this.last);
    this.timer = setTimeout(() => {
      this.show(this.at + 1);
      this.carryOn();
    }, Number(this.speed.value));
    this.label("Pause");
    this.remember();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.label("Play");
  }

  label(word) {
    this.button.querySelector("span").textContent = word;
    this.button.classList.toggle("playing", word === "Pause");
  }
}

let replays = [];

// Run again when the page's content is replaced, it leaves each replay at its entry, and playing if it was.
function startReplays() {
  const earlier = replays;
  replays = [...document.querySelectorAll(".fight")].map((section) => new Replay(section));
  for (const was of earlier) {
    const playing = was.timer !== null;
    was.pause();
    const now = replays.find(({ section }) => section.id === was.section.id);
    if (!now) continue;
    const same = now.entries.findIndex(({ id }) => id === was.entries[was.at].id);
    now.speed.value = was.speed.value;
    now.show(same < 0 ? was.at : same);
    if (playing) now.carryOn();
  }
}
startReplays();

// Each page of the history has every replay's entry and the reader's place. The browser itself restores the scrolling.
function keepPlace(address) {
  if (replays.length) history.replaceState({ entries: replays.map(({ at }) => at), ...readersPlace() }, "", address);
}

// Once, however many lists were opened together.
let keeping = null;
function keepPlaceSoon() {
  cancelAnimationFrame(keeping);
  keeping = requestAnimationFrame(() => keepPlace());
}

// The arrow keys go to the replay that fills most of the window, even from the slider of another.
function replayInView() {
  const visible = replays.filter((replay) => replay.pixelsInView > 0);
  return visible.sort((a, b) => b.pixelsInView - a.pixelsInView)[0];
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.target.closest(HAS_ITS_OWN_KEYS)) return;
  const onSlider = event.target.matches("input");
  const pages = { PageUp: -1, PageDown: 1 }[event.key];
  if (pages && onSlider) {
    event.preventDefault();
    scrollBy(0, pages * 0.875 * innerHeight);
  }
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  const replay = replayInView();
  if (replay || onSlider) event.preventDefault();
  replay?.seek(replay.at + step);
});

// The replay that holds the entry at an address such as #entry-40, and the entry's place in it.
function locate(hash) {
  const entry = document.getElementById(hash.replace("#entry-", "blow-"));
  const replay = replays.find(({ entries }) => entries.includes(entry));
  return [replay, replay?.entries.indexOf(entry)];
}

document.addEventListener("click", (event) => {
  const [replay, at] = locate(event.target.closest("a")?.hash ?? "");
  if (!replay) return event.target.closest("a") && keepPlace();
  event.preventDefault();
  replay.visit(at);
});

// A page of the history that was seen before has its whole place. A new one has only its address.
function arrive() {
  const [named, at] = locate(location.hash);
  const kept = history.state?.entries?.length === replays.length ? history.state : null;
  replays.forEach((replay, index) => {
    replay.pause();
    if (kept) replay.show(kept.entries[index]);
  });
  if (named && (!kept || named.at !== at)) {
    named.show(at);
    const go = () => requestAnimationFrame(() => named.bringIntoView()); // after any jump of the browser's own
    if (document.readyState === "complete") go();
    else addEventListener("load", go);
  } else if (kept) {
    returnTo(kept);
    requestAnimationFrame(() => returnTo(kept)); // going to an address such as #luck takes the focus away
  }
  keepPlace();
}
arrive();
addEventListener("popstate", arrive);
for (const change of ["toggle", "focusin"]) document.addEventListener(change, keepPlaceSoon, true);

// On paper every entry is unfolded, and each board shows how its fight ended.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll(".fold:not([open])")];
  for (const fold of unfolded) fold.open = true;
  for (const replay of replays) {
    replay.pause();
    replay.drawBoard(replay.last + 1);
  }
});
addEventListener("afterprint", () => {
  for (const fold of unfolded) fold.open = false;
  for (const replay of replays) replay.drawBoard(replay.at);
});
