
// Keeps the page current. The server sends its content again whenever that changes, already escaped.

const content = document.getElementById("content");
const connection = document.getElementById("connection");
const SILENCE = 15_000; // three of the server's heartbeats
const [FIRST_RETRY, LONGEST_RETRY] = [1000, 8000];
const SMALLEST_BOARD = 0.55;
let source = null;
let watchdog = null;
let retry = FIRST_RETRY;

function replaceContent({ digest, title, content: markup }) {
  const place = readersPlace();
  const seen = new Set([...content.querySelectorAll(".latest li[id]")].map(({ id }) => id));
  const top = scrollY;
  content.innerHTML = markup;
  content.dataset.digest = digest;
  document.title = title;
  startReplays();
  fitBoard();
  returnTo(place);
  for (const entry of content.querySelectorAll(".latest li[id]")) entry.classList.toggle("new", !seen.has(entry.id));
  scrollTo(scrollX, top);
}

// Shrinks the table's board until all of it is on the screen. The styles heed this only on a wide one.
function fitBoard() {
  const columns = content.querySelector(".columns");
  if (!columns) return;
  for (let fit = 1; fit >= SMALLEST_BOARD; fit -= 0.04) {
    columns.style.setProperty("--fit", fit);
    if (columns.parentElement.getBoundingClientRect().bottom + scrollY <= innerHeight) break;
  }
}
fitBoard();
addEventListener("resize", fitBoard);

function report(state, words) {
  if (connection.className !== state) Object.assign(connection, { className: state, textContent: words });
  document.getElementById("dead-link").hidden = state !== "dead";
}

function disconnect() {
  source?.close();
  clearTimeout(watchdog);
}

function after(milliseconds, action) {
  clearTimeout(watchdog);
  watchdog = setTimeout(action, milliseconds);
}

function lose() {
  disconnect();
  report("lost", "Reconnecting…");
  after(retry, connect);
  retry = Math.min(2 * retry, LONGEST_RETRY);
}

// A stream does not say why it failed. The first page is missing only if the server refuses the link's key.
async function diagnose() {
  const failed = source;
  lose();
  const answer = await fetch(content.dataset.root, { method: "HEAD" }).catch(() => null);
  if (answer?.status !== 404 || source !== failed) return;
  disconnect();
  report("dead", "Link expired");
}

// A browser allows a server only six connections, so a page that is out of sight gives its own up.
function connect() {
  disconnect();
  if (document.hidden) return;
  const address = new URL(location);
  address.searchParams.set("since", content.dataset.digest);
  source = new EventSource(address);
  after(SILENCE, lose);
  source.addEventListener("message", (event) => replaceContent(JSON.parse(event.data)));
  source.addEventListener("heartbeat", () => {
    report("connected", "Live");
    retry = FIRST_RETRY;
    after(SILENCE, lose);
  });
  source.addEventListener("error", diagnose);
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
