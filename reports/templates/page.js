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
  section.querySelector(".back").onclick = () => step(-1);
  section.querySelector(".forward").onclick = () => step(1);
  section.querySelector(".jump")?.addEventListener("click", (e) => show(Number(e.target.value)));
  show(0);
  section.querySelector(".stepper").hidden = false;
  return { section, step };
});

// The arrow keys move the play that fills most of the screen, or is nearest to it.
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || !steppers.length || event.altKey || event.ctrlKey || event.metaKey) return;
  const inView = ({ section }) => {
    const box = section.getBoundingClientRect();
    return Math.min(box.bottom, innerHeight) - Math.max(box.top, 0);
  };
  steppers.reduce((best, each) => (inView(each) > inView(best) ? each : best)).step(by);
  event.preventDefault();
});
