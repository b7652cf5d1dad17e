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
    const lines = section.querySelector(".beside");
    if (lines) lines.hidden = !section.querySelector(".marked");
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

  show(0);
  section.querySelector(".stepper").hidden = false;
  return { section, step };
});

// The arrow keys move the play that has the focus while it is in view, or else the one most in view.
// Any other table that has the focus keeps them, to scroll.
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target.closest?.(".scroll") && !event.target.closest(".plays")) return;
  const rank = ({ section }) => {
    const box = section.getBoundingClientRect();
    const seen = Math.min(box.bottom, innerHeight) - Math.max(box.top, 0);
    return seen > 0 && section.contains(document.activeElement) ? Infinity : seen;
  };
  const best = steppers.reduce((best, each) => (rank(each) > rank(best) ? each : best), steppers[0]);
  if (!best || rank(best) <= 0) return;
  best.step(by);
  event.preventDefault();
});

for (const buttons of document.querySelectorAll(".copying")) {
  const status = buttons.querySelector("[role=status]");
  buttons.hidden = !navigator.clipboard;
  for (const button of buttons.querySelectorAll("button")) {
    button.onclick = () =>
      navigator.clipboard.writeText(JSON.parse(button.dataset.text)).then(
        () => (status.textContent = status.dataset.done),
        () => (status.textContent = status.dataset.failed),
      );
  }
}
