
// Entering a line, and what is shown while its answer is awaited or if none comes.

const PATIENCE = 400; // before a slow command shows its progress
const TOO_LARGE = "That is too large to send. Send fewer files at once, or a shorter line.";
let sending = null; // the request whose answer is awaited
let unanswered = null; // one that may be sent again
let leftBehind = null; // the pane that led to the open question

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
  if (said.children.length) byId("latest")?.scrollTo(0, 0);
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

