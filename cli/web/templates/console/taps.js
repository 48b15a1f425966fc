
// What a tap, a key or a dropped file means. A button says what it does by one of the `data-` names in `TAPS`.

const DOUBLE_TAP = { milliseconds: 450, pixels: 24 };
let [tap, spentTap] = [null, null]; // the latest, and the one that last changed the screen
let padded = null; // the field that the pad types in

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
