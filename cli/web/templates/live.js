
// Keeps the page current. The server sends its content again whenever that changes, already escaped.

const SMALLEST_BOARD = 0.55;

function receive({ digest, title, content: markup }) {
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
  document.body.classList.toggle("is-crowded", Boolean(content.querySelector(".crowded")));
  if (!columns) return;
  for (let fit = 1; fit >= SMALLEST_BOARD; fit -= 0.04) {
    columns.style.setProperty("--fit", fit);
    if (columns.parentElement.getBoundingClientRect().bottom + scrollY <= innerHeight) break;
  }
}
fitBoard();
addEventListener("resize", fitBoard);

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".repairs button")) return;
  await navigator.clipboard.writeText(target.previousElementSibling.textContent);
  target.textContent = "Copied";
});
