
// The stream that tells a page of changes, and the page's word on whether it is live. Each page has its own `receive`.

const content = document.getElementById("content");
const connection = document.getElementById("connection");
const SILENCE = 15_000; // three of the server's heartbeats
const [FIRST_RETRY, LONGEST_RETRY] = [1000, 8000];
let source = null;
let watchdog = null;
let retry = FIRST_RETRY;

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
  source.addEventListener("message", (event) => receive(JSON.parse(event.data)));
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
