function draw(figure, turn) {
  const frames = JSON.parse(figure.dataset.frames);
  // A mistaken play can be shorter than ten moves.
  const frame = frames[Math.min(turn, frames.length - 1)];
  const marked = figure.dataset.marked === String(turn);
  figure.classList.toggle("marked", marked);
  figure.querySelector(".matters").hidden = !marked;
  figure.querySelector(".step").textContent = frame.text;
  for (const square of figure.querySelectorAll(".square")) {
    square.classList.toggle("origin", square.dataset.square === frame.origin);
    square.classList.toggle("target", square.dataset.square === frame.to);
  }
  figure.querySelectorAll(".piece").forEach((piece, i) => {
    piece.style.transform = `translate(${frame.pieces[i][0]}px, ${frame.pieces[i][1]}px)`;
    piece.classList.toggle("moved", piece.textContent === frame.moved);
  });
}

const steppers = [...document.querySelectorAll(".plays")].map((section) => {
  const rows = section.querySelectorAll("tbody tr");
  let turn = 0;
  function show(wanted) {
    turn = Math.max(0, Math.min(rows.length, wanted));
    section.querySelector("output").textContent = `${turn} / ${rows.length}`;
    rows.forEach((row, i) => row.classList.toggle("current", i + 1 === turn));
    section.querySelectorAll("figure").forEach((figure) => draw(figure, turn));
  }
  const step = (by) => show(turn + by);
  const jump = section.querySelector(".jump");
  section.querySelector(".back").onclick = () => step(-1);
  section.querySelector(".forward").onclick = () => step(1);
  jump?.addEventListener("click", () => {
    show(Number(jump.value));
    section.querySelector(".marked").scrollIntoView({ block: "nearest" });
  });

  // Paper has no buttons, so it gets the move that matters, or else the last.
  let onScreen = null;
  function printing(on) {
    if (on && onScreen === null) {
      onScreen = turn;
      show(jump ? Number(jump.value) : rows.length);
    } else if (!on && onScreen !== null) {
      show(onScreen);
      onScreen = null;
    }
  }
  addEventListener("beforeprint", () => printing(true));
  addEventListener("afterprint", () => printing(false));
  matchMedia("print").addEventListener("change", (event) => printing(event.matches));

  show(jump ? Number(jump.value) : 0);
  section.querySelector(".stepper").hidden = false;
  return { section, step };
});

// A play is in sight if most of its boards are, or they fill most of a small screen.
function inSight({ section }) {
  const box = section.querySelector(".boards").getBoundingClientRect();
  const seen = Math.min(box.bottom, innerHeight) - Math.max(box.top, 0);
  return seen > Math.min(box.height, innerHeight) / 2;
}

// The heading of the solver whose section is at this height of the screen.
const headingAt = (y) => [...document.querySelectorAll("h2")].findLast((each) => each.getBoundingClientRect().top <= y);

// The arrow keys move a play that is in sight: the one with the focus, or else one of the solver
// in the middle of the screen. Any other table that has the focus keeps them, to scroll.
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target.closest?.(".scroll") && !event.target.closest(".plays")) return;
  const seen = steppers.filter(inSight);
  const chosen =
    seen.find(({ section }) => section.contains(document.activeElement)) ??
    seen.find(({ section }) => headingAt(section.getBoundingClientRect().top) === headingAt(innerHeight / 2));
  if (!chosen) return;
  chosen.step(by);
  event.preventDefault();
});

// A page that is not served securely has no clipboard API.
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const field = Object.assign(document.createElement("textarea"), { value: text });
  field.style.position = "fixed";
  document.body.append(field);
  field.select();
  const done = document.execCommand("copy");
  field.remove();
  if (!done) throw new Error();
}

for (const copying of document.querySelectorAll(".copying")) {
  const [button, status] = copying.children;
  copying.hidden = false;
  button.onclick = () =>
    copy(JSON.parse(button.dataset.text)).then(
      () => (status.textContent = status.dataset.done),
      () => (status.textContent = status.dataset.failed),
    );
}

// A lead's link leads into the source, which the reader may have folded.
addEventListener("hashchange", () => {
  const line = document.getElementById(location.hash.slice(1));
  line?.closest("details")?.setAttribute("open", "");
  line?.scrollIntoView({ block: line.closest("details") ? "center" : "start" });
});
