
// Keeps the page current. The server sends its content again whenever that changes, already escaped.

const content = document.getElementById("content");
const connection = document.getElementById("connection");
const SILENCE = 40_000; // the server's heart beats more often than this
const RETRY = 1000;
const CONTROLS = "a, button, input, select, summary, [tabindex]";
let source = null;
let watchdog = null;

// A way to find an element again once the content has been replaced.
function whereIs(target, selector) {
  const { id } = target.parentElement.closest("[id]");
  const among = () => [...(document.getElementById(id)?.querySelectorAll(selector) ?? [])];
  const index = among().indexOf(target);
  return () => among()[index];
}

function replaceContent({ digest, title, content: markup }) {
  const opened = [...content.querySelectorAll("details[open]")].map((each) => whereIs(each, "details"));
  const focused = content.contains(document.activeElement) ? whereIs(document.activeElement, CONTROLS) : null;
  const seen = new Set([...content.querySelectorAll(".latest li[id]")].map(({ id }) => id));
  const top = scrollY;
  content.innerHTML = markup;
  content.dataset.digest = digest;
  document.title = title;
  startReplays();
  for (const find of opened) find()?.setAttribute("open", "");
  for (const entry of content.querySelectorAll(".latest li[id]")) entry.classList.toggle("new", !seen.has(entry.id));
  focused?.()?.focus({ preventScroll: true });
  scrollTo(scrollX, top);
}

function report(state, words) {
  if (connection.className !== state) Object.assign(connection, { className: state, textContent: words });
}

function disconnect() {
  source?.close();
  clearTimeout(watchdog);
}

function connectIn(milliseconds) {
  clearTimeout(watchdog);
  watchdog = setTimeout(connect, milliseconds);
}

// A browser allows a server only six connections, so a page that is out of sight gives its own up.
function connect() {
  disconnect();
  if (document.hidden) return;
  const address = new URL(location);
  address.searchParams.set("since", content.dataset.digest);
  source = new EventSource(address);
  connectIn(SILENCE);
  source.addEventListener("message", (event) => replaceContent(JSON.parse(event.data)));
  source.addEventListener("heartbeat", () => {
    report("connected", "Live");
    connectIn(SILENCE);
  });
  source.addEventListener("error", () => {
    source.close();
    report("lost", "Reconnecting…");
    connectIn(RETRY);
  });
}

document.addEventListener("visibilitychange", connect);
addEventListener("pageshow", connect);
addEventListener("online", connect);
addEventListener("pagehide", disconnect);

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".repairs button")) return;
  await navigator.clipboard.writeText(target.previousElementSibling.textContent);
  target.textContent = "Copied";
});
