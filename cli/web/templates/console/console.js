
// The console. The server draws every screen, already escaped; this sends it taps, and puts its answers in place.
//
//   data-go="QUERY"    shows another draft         data-key, data-erase   type in the field that has the pad
//   data-line="LINE"   enters a line               data-answer            answers the open question
//   a form             enters its fields as one    data-keep              a pane that news must not replace

const DOUBLE_TAP = { milliseconds: 450, pixels: 24 };
const PATIENCE = 400; // before a slow command shows its progress
const TOO_LARGE = "That is too large to send. Send fewer files at once, or a shorter line.";
const AROUND = ["head", "board", "latest"];
const [WITH_THE_PANE, KEEPING_THE_PANE] = [[...AROUND, "pane"], [...AROUND, "aimed"]];
const byId = (id) => document.getElementById(id);
let asked = 0; // counts requests, so that only the latest is shown
let sending = null; // the request whose answer is awaited
let unanswered = null; // one that may be sent again
let leftBehind = null; // the pane that led to the open question
let [tap, spentTap] = [null, null];
let padded = null;

// Putting a screen in place

function isInUse(pane) {
  const isChanged = (field) => field.value !== field.defaultValue && field.type !== "radio";
  return "keep" in pane.dataset || [...pane.querySelectorAll("input")].some(isChanged);
}

const parsed = (markup) => Object.assign(document.createElement("template"), { innerHTML: markup }).content;

function put(fresh, parts) {
  const [screen, freshScreen] = [byId("screen"), fresh.getElementById("screen")];
  const focused = document.activeElement;
  if (screen.className !== freshScreen.className) {
    screen.replaceWith(freshScreen);
    return moveFocus(focused, true);
  }
  Object.assign(screen.dataset, freshScreen.dataset);
  for (const id of parts) {
    const [old, now] = [byId(id), fresh.getElementById(id)];
    if (!old || !now) continue;
    const top = id === "board" ? old.scrollTop : 0;
    old.replaceWith(now);
    now.scrollTop = top;
  }
  moveFocus(focused, parts.includes("pane"));
}

function moveFocus(focused, isNewPane) {
  const wanted = isNewPane && byId("pane").querySelector("[autofocus]");
  const isTyping = focused.id === "typed" && focused.value;
  if (wanted && !isTyping) wanted.focus();
  else if (!focused.isConnected) ((focused.id && byId(focused.id)) || byId("pane")).focus({ preventScroll: true });
}

function say(template) {
  delete byId("said").dataset.fromBox;
  byId("said").replaceChildren(...(template ? [byId(template).content.cloneNode(true)] : []));
}

async function draw(query, parts) {
  const mine = ++asked;
  const answer = await fetch(`${content.dataset.root}screen?${query}`).catch(() => null);
  if (!answer?.ok) return diagnose();
  const markup = await answer.text();
  if (mine === asked) put(parsed(markup), parts());
}

let wantedView = null; // a draft that was asked for, and is not yet shown

function markBusy() {
  content.setAttribute("aria-busy", Boolean(sending) || wantedView !== null);
}

async function show(query) {
  if (sending) return;
  [spentTap, leftBehind, wantedView] = [tap, null, query];
  if (!unanswered && byId("said").querySelector(".refusal")) say(null);
  markBusy();
  await draw(query, () => WITH_THE_PANE);
  if (wantedView === query) wantedView = null;
  markBusy();
  catchUp();
}

// News from the stream. It waits for whatever the page itself has asked for.

let latestVersion = null;

function receive({ digest }) {
  latestVersion = digest;
  catchUp();
}

function catchUp() {
  if (sending || wantedView !== null) return;
  const isBehind = latestVersion && latestVersion !== byId("screen").dataset.version;
  latestVersion = null;
  if (!isBehind) return;
  draw(byId("pane").dataset.view, () => (isInUse(byId("pane")) ? KEEPING_THE_PANE : WITH_THE_PANE));
}

// Entering a line

function enter(fields, from, action = "submit") {
  if (sending) return;
  const defaults = {
    id: crypto.getRandomValues(new Uint32Array(4)).join("-"),
    head: from.closest("[data-head]").dataset.head,
    up: byId("screen").dataset.up,
    view: from.closest("#box") ? "" : byId("pane").dataset.view,
  };
  for (const [name, value] of Object.entries(defaults)) if (!fields.has(name)) fields.set(name, value);
  return send({ action, fields, isFromBox: Boolean(from.closest("#box, [data-from-box]")) });
}

async function send(request) {
  [sending, unanswered, spentTap] = [request, null, tap];
  asked++;
  say(null);
  markBusy();
  const watching = setInterval(showProgress, PATIENCE, request);
  const options = { method: "POST", body: request.fields, referrerPolicy: "same-origin" };
  const answer = await fetch(content.dataset.root + request.action, options).catch(() => null);
  const markup = await answer?.text().catch(() => null);
  clearInterval(watching);
  sending = null;
  if (markup == null || answer.status >= 500) {
    unanswered = request;
    say("unanswered");
  } else if (!answer.ok) {
    say("turned-away");
    byId("said").querySelector("p + p").textContent = answer.status === 413 ? TOO_LARGE : markup;
  } else {
    showReply(parsed(markup), request);
  }
  markBusy();
  catchUp();
}

// After a refusal, the pane and the box stay as they were, with whatever was typed in them.
function showReply(fresh, { isFromBox }) {
  const before = byId("pane");
  const [said, pane] = [fresh.getElementById("said"), fresh.getElementById("pane")];
  const [isRefused, isAsked] = ["refused" in said.dataset, pane.dataset.name === "question"];
  if (isFromBox && !isRefused) byId("typed").value = "";
  if (isFromBox && (isRefused || isAsked)) (isRefused ? said : pane).dataset.fromBox = "";
  put(fresh, ["said", ...(isRefused && isInUse(before) ? KEEPING_THE_PANE : WITH_THE_PANE)]);
  if (isRefused) return;
  const leadsOn = isAsked || (pane.dataset.name === "output" && !said.children.length);
  if (!leadsOn) leftBehind = null;
  else if (!["question", "output"].includes(before.dataset.name)) leftBehind = before;
  if (isFromBox && !isAsked && !tap?.detail) byId("typed").focus();
}

function goBack() {
  if (!leftBehind || !("keep" in leftBehind.dataset)) return show(leftBehind?.dataset.view ?? "");
  byId("pane").replaceWith(leftBehind);
  [leftBehind, spentTap] = [null, tap];
  byId("pane").focus();
}

async function showProgress(request) {
  if (!byId("said").querySelector(".waiting")) say("waiting");
  const address = `${content.dataset.root}progress?id=${request.fields.get("id")}`;
  const { what, done, total } = await fetch(address).then((answer) => answer.json(), () => ({}));
  const shown = byId("said").querySelector(".waiting");
  if (!shown || !total) return;
  shown.querySelector("span").textContent = `${what}: ${done} of ${total}`;
  Object.assign(shown.querySelector("progress"), { max: total, value: done });
  shown.querySelector("button").hidden = false;
}

function lineOf(button) {
  const fields = new FormData();
  fields.set("line", button.dataset.line);
  if ("typed" in button.dataset) fields.set("typed", "");
  return fields;
}

const queryOf = (form) => String(new URLSearchParams(new FormData(form)));

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.closest("#screen")) return;
  event.preventDefault();
  if (form.getAttribute("method") === "get") return show(queryOf(form));
  const fields = new FormData(form);
  for (const name of new Set(fields.keys())) {
    if (submitter?.dataset.only && name !== submitter.dataset.only) fields.delete(name);
  }
  if (submitter?.name) fields.append(submitter.name, submitter.value);
  if (form.id === "box" && !finishTyping(fields)) return;
  enter(fields, form, form.getAttribute("action") ?? "submit");
});

// The pad

function fieldFor(key) {
  return padded?.isConnected && padded.form === key.form ? padded : key.form.querySelector("[data-padded]");
}

// The first key replaces a value that the form came with.
function press(key, change) {
  const field = fieldFor(key);
  if (!field) return;
  field.value = change(field.dataset.touched ? field.value : "");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  if (tap.detail) field.focus({ preventScroll: true });
}

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-padded]")) padded = target;
});

document.addEventListener("input", ({ target }) => {
  [target.dataset.touched, spentTap] = ["yes", null];
  if (target.form?.matches(".options")) {
    byId("pane").dataset.view = `pane=options&${queryOf(target.form)}`;
    draw(byId("pane").dataset.view, () => KEEPING_THE_PANE);
  }
});

// Taps

const TAPS = {
  go: (button, query) => show(query),
  line: (button) => enter(lineOf(button), button),
  back: goBack,
  resend: () => unanswered && !sending && send(unanswered),
  stop: (button) => {
    button.textContent = "Stopping…";
    const options = { method: "POST", referrerPolicy: "same-origin" };
    fetch(`${content.dataset.root}stop?id=${sending?.fields.get("id")}`, options).catch(() => null);
  },
  erase: (button) => press(button, (text) => text.slice(0, -1)),
  key: (button, key) => {
    press(button, (text) => text + key);
    if ("thenEnter" in button.dataset) button.form.requestSubmit();
  },
  answer: (button, answer) => {
    const field = fieldFor(button);
    const digits = "withDigits" in button.dataset ? field.value : "";
    if ("withDigits" in button.dataset && !digits) return press(button, () => answer);
    field.value = answer + digits.replace(answer, "");
    button.form.requestSubmit();
  },
  step: (button, step) => {
    const field = button.parentElement.querySelector("input");
    field.value = Math.max(0, (Number(field.value) || 0) + Number(step)) || "";
  },
  fill: (button, line) => {
    byId("typed").value = line;
    byId("typed").focus();
  },
};

// The second half of a double tap would land on whatever the first had brought up.
function isSecondTap(event) {
  if (!spentTap || event.timeStamp - spentTap.timeStamp > DOUBLE_TAP.milliseconds) return false;
  return Math.hypot(event.clientX - spentTap.clientX, event.clientY - spentTap.clientY) < DOUBLE_TAP.pixels;
}

document.addEventListener("click", (event) => {
  if (isSecondTap(event)) return event.preventDefault();
  [tap, spentTap] = [event, null];
  const button = event.target.closest("#screen button");
  const name = button && Object.keys(TAPS).find((each) => each in button.dataset);
  if (name) TAPS[name](button, button.dataset[name]);
});

// The keyboard. Whatever is typed goes to the open question, or else to the box.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function nearest(from, [across, down]) {
  const centre = (each) => (({ x, y, width, height }) => [x + width / 2, y + height / 2])(each.getBoundingClientRect());
  const [x, y] = centre(from);
  const distance = (each) => {
    const [dx, dy] = centre(each).map((value, axis) => value - [x, y][axis]);
    const ahead = dx * across + dy * down;
    return each.offsetParent && ahead > 4 ? ahead + 3 * Math.abs(dx * down + dy * across) : Infinity;
  };
  const [best] = [...byId("screen").querySelectorAll("button")].sort((a, b) => distance(a) - distance(b));
  return distance(best) < Infinity ? best : from;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.repeat && key === "Enter") return event.preventDefault();
  if (key !== "Enter" && key !== " ") spentTap = null;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape") return goBack();
  if (target.matches("input, select, textarea")) return;
  if (key in ARROWS && target.matches("#screen button, #pane")) {
    event.preventDefault();
    nearest(target, ARROWS[key]).focus();
  } else if (key.length === 1 && key !== " ") {
    (byId("pane").querySelector("input[autofocus]") ?? byId("typed"))?.focus();
  }
});

// Files may be dropped anywhere.

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", async (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  const held = new DataTransfer();
  for (const file of files) held.items.add(file);
  if (byId("pane").dataset.name !== "characters") await show("pane=characters");
  const field = byId("pane").querySelector("[type=file]");
  if (field) field.files = held.files;
});
