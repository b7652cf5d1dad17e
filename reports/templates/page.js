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
  const [back, forward, restart, jump] = [".back", ".forward", ".restart", ".jump"].map((name) =>
    section.querySelector(name),
  );
  let turn = 0;
  function show(wanted) {
    turn = Math.max(0, Math.min(rows.length, wanted));
    section.querySelector("output").textContent = `${turn} / ${rows.length}`;
    rows.forEach((row, i) => row.classList.toggle("current", i + 1 === turn));
    section.querySelectorAll("figure").forEach((figure) => draw(figure, turn));
    const hadFocus = document.activeElement;
    back.disabled = restart.disabled = turn === 0;
    forward.disabled = turn === rows.length;
    // A disabled button gets no keys, so the play takes the focus from it.
    if (hadFocus.disabled && section.contains(hadFocus)) section.focus({ preventScroll: true });
  }
  const step = (by) => show(turn + by);
  back.onclick = () => step(-1);
  forward.onclick = () => step(1);
  restart.onclick = () => show(0);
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

// The arrow keys step the play that has the focus, or else the page's only play. Any other table
// that has the focus keeps them, to scroll.
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target.closest?.(".scroll") && !event.target.closest(".plays")) return;
  const focused = steppers.find(({ section }) => section.contains(document.activeElement));
  const chosen = focused ?? (steppers.length === 1 ? steppers[0] : null);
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

const COPIED_MILLISECONDS = 2000;

for (const copying of document.querySelectorAll(".copying")) {
  const [button, status] = copying.children;
  copying.hidden = false;
  let clearing;
  function tell(text) {
    status.textContent = text;
    clearTimeout(clearing);
    if (text === status.dataset.done) clearing = setTimeout(() => tell(""), COPIED_MILLISECONDS);
  }
  button.onclick = () =>
    copy(JSON.parse(button.dataset.text)).then(
      () => tell(status.dataset.done),
      () => tell(status.dataset.failed),
    );
}

// A lead's link leads into the source, which the reader may have folded.
addEventListener("hashchange", () => {
  const line = document.getElementById(location.hash.slice(1));
  line?.closest("details")?.setAttribute("open", "");
  line?.scrollIntoView({ block: line.closest("details") ? "center" : "start" });
});
