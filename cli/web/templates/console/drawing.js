"use strict";
// The server draws every screen of the console, already escaped. This asks for one, and puts it in place.
// News never replaces a pane that has `data-keep`, or in which something has been typed.

const AROUND = ["head", "board", "latest"];
const [WITH_THE_PANE, KEEPING_THE_PANE] = [[...AROUND, "pane"], [...AROUND, "aimed"]];
const byId = (id) => document.getElementById(id);
let asked = 0; // counts requests, so that only the latest is shown

function isInUse(pane) {
  const isChanged = (field) => field.value !== field.defaultValue && field.type !== "radio";
  return "keep" in pane.dataset || [...pane.querySelectorAll("input")].some(isChanged);
}

const parsed = (markup) => Object.assign(document.createElement("template"), { innerHTML: markup }).content;

// Touching only what differs is quicker than drawing a crowded board again, and keeps the focus.
function patch(old, now) {
  if (old.isEqualNode(now)) return;
  const children = [...now.childNodes];
  const isAlike = old.tagName && old.tagName === now.tagName && old.id === now.id;
  if (!isAlike) return old.replaceWith(now);
  for (const name of old.getAttributeNames()) if (!now.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of now.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (old.tagName === "OL") return patchList(old, [...now.children]);
  if (old.childNodes.length !== children.length) return old.replaceChildren(...children);
  [...old.childNodes].forEach((each, at) => patch(each, children[at]));
}

// The latest entries only move along, so those that stay are left where they are.
function patchList(list, items) {
  for (const each of [...list.children]) if (!items.some((item) => item.isEqualNode(each))) each.remove();
  for (const [at, item] of items.entries()) {
    const there = list.children[at] ?? null;
    if (!item.isEqualNode(there)) list.insertBefore(item, there);
  }
  while (list.children.length > items.length) list.lastElementChild.remove();
}

// A style could ask this with `:has`, but would then restyle the whole page at each tap.
const markWelcome = () => document.body.classList.toggle("is-welcoming", byId("screen").matches(".welcome"));
markWelcome();

function put(fresh, parts) {
  const [screen, freshScreen] = [byId("screen"), fresh.getElementById("screen")];
  const focused = document.activeElement;
  if (screen.className !== freshScreen.className) {
    screen.replaceWith(freshScreen);
    markWelcome();
    return moveFocus(focused, true);
  }
  Object.assign(screen.dataset, freshScreen.dataset);
  for (const id of parts) {
    const [old, now] = [byId(id), fresh.getElementById(id)];
    if (old && now) AROUND.includes(id) ? patch(old, now) : old.replaceWith(now);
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

let wantedView = null; // a selection that was asked for, and is not yet shown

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

