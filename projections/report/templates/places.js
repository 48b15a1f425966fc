"use strict";
// What the reader has opened and where their focus is, in a form that outlasts a reload or new content.

const CONTROLS = "a, button, input, select, summary, [tabindex]";

function matching(id, selector) {
  const holder = id ? document.getElementById(id) : document.body;
  return holder ? [holder, ...holder.querySelectorAll(selector)] : [];
}

function whereIs(target, selector) {
  const id = target.closest("[id]")?.id ?? "";
  return [id, matching(id, selector).indexOf(target)];
}

const findAgain = ([id, index], selector) => matching(id, selector)[index];

function readersPlace() {
  const active = document.activeElement;
  return {
    open: [...document.querySelectorAll("details[open]")].map((each) => whereIs(each, "details")),
    focus: active?.matches(CONTROLS) ? whereIs(active, CONTROLS) : null,
  };
}

function returnTo({ open, focus }) {
  const wanted = new Set(open.map((each) => findAgain(each, "details")));
  for (const each of document.querySelectorAll("details[open]")) if (!wanted.has(each)) each.open = false;
  for (const each of wanted) each?.setAttribute("open", "");
  if (focus) findAgain(focus, CONTROLS)?.focus({ preventScroll: true });
}

