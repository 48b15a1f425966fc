
// The box for any line: its completions, its history, and what the page showed when the line was begun.

const earlierLines = [];
let recalled = 0;
let begun = null;
let completing = 0;

function finishTyping(fields) {
  const line = fields.get("line");
  if (!line.trim() || sending) return false;
  for (const [name, value] of Object.entries(begun ?? {})) fields.set(name, value);
  recalled = earlierLines.push(line);
  begun = null;
  offer([]);
  return true;
}

function offer(completions) {
  const items = completions.map(({ text, replaces, shown, help }) => {
    const button = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1, title: help });
    button.textContent = shown;
    button.addEventListener("click", () => {
      const box = byId("typed");
      box.value = [...box.value].slice(0, [...box.value].length - replaces).join("") + text;
      box.focus();
      complete();
    });
    return button;
  });
  completing++;
  byId("completions").replaceChildren(...items);
  byId("completions").hidden = !items.length;
}

async function complete() {
  const [line, mine] = [byId("typed").value, ++completing];
  const address = `${content.dataset.root}complete?${new URLSearchParams({ line })}`;
  const found = line ? await fetch(address).then((answer) => answer.json(), () => []) : [];
  if (mine === completing) offer(found);
}

document.addEventListener("input", ({ target }) => {
  if (target.id !== "typed") return;
  const { head, up } = byId("screen").dataset;
  begun = target.value ? (begun ?? { head, up }) : null;
  complete();
});

document.addEventListener("click", ({ target }) => {
  if (byId("completions") && target.isConnected && !target.closest("#box")) offer([]);
});

// It listens first, so that Escape closes the completions before it closes a pane.
document.addEventListener(
  "keydown",
  (event) => {
    if (event.target.id !== "typed") return;
    const first = byId("completions").querySelector("button");
    if (first && event.key === "Tab" && !event.shiftKey) first.click();
    else if (first && event.key === "Escape") offer([]);
    else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      recalled = Math.min(earlierLines.length, Math.max(0, recalled + (event.key === "ArrowUp" ? -1 : 1)));
      event.target.value = earlierLines[recalled] ?? "";
    } else return;
    event.preventDefault();
  },
  true,
);
