// Search, neighbours, axes and labels of the map. Words reach the page only as text or on canvas.
const LISTED = 10, LABEL_HEIGHT = 16, MOST_LABELS = 400, REACH = 14;
const GREY = "#8aa4bd", INK = "#1d2733", ORANGE = "#c25e00", BLUE = "#0b5c9e";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent), { words, y } = data;
const all = [...words.keys()], folded = words.map((word) => word.toLowerCase());
const bytes = Int8Array.from(atob(data.vectors), (letter) => letter.charCodeAt(0));
const dim = bytes.length / words.length;
const units = all.map((row) => unit(Float32Array.from(bytes.subarray(row * dim, (row + 1) * dim))));

Bokeh.set_log_level("warn");
const views = await Bokeh.embed.embed_item(data.plot, "map");
const part = (name) => Bokeh.documents[0].get_model_by_name(name);
const plot = part("plot"), { frame } = views.get_one(plot);
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "bold 13px sans-serif";
const widths = words.map((word) => ruler.measureText(word).width + 4);

// `order` is the order in which words get a label, after the chosen word and its neighbours.
let x = data.x, order = all, marked = [], labels = [], isWaiting = false;

function dot(a, b) {
  let sum = 0;
  for (let n = 0; n < dim; n++) sum += a[n] * b[n];
  return sum;
}

function unit(vector) {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

function rowOf(text) {
  const word = text.normalize().trim();
  const spellings = [words.indexOf(word), folded.indexOf(word.toLowerCase().replaceAll(" ", "_"))];
  return spellings.find((row) => row >= 0) ?? -1;
}

function list(id, rows, values) {
  byId(id).replaceChildren(...rows.slice(0, LISTED).map((row) => {
    const [item, button, word, value] = ["li", "button", "span", "small"].map((tag) => document.createElement(tag));
    word.textContent = words[row];
    value.textContent = values?.[row].toFixed(2) ?? "";
    button.append(word, value);
    button.onclick = () => goTo(row);
    item.append(button);
    return item;
  }));
}

const onScreen = (row) => [frame.x_scale.compute(x[row]), frame.y_scale.compute(y[row])];

// Labels as many words as fit without overlap, once for each frame at most.
function relabel() {
  if (isWaiting) return;
  isWaiting = true;
  requestAnimationFrame(() => {
    isWaiting = false;
    labels = [];
    for (const row of [...marked, ...order]) {
      const [left, top] = onScreen(row), half = widths[row] / 2;
      const isInside = frame.bbox.contains(left - half, top - LABEL_HEIGHT) && frame.bbox.contains(left + half, top);
      const room = marked.includes(row) ? 0 : 8;
      const isFree = (other) => Math.abs(other.top - top) > LABEL_HEIGHT + room || Math.abs(other.left - left) > other.half + half + room;
      if (isInside && labels.every(isFree) && labels.push({ row, left, top, half }) === MOST_LABELS) break;
    }
    const column = (value) => labels.map(({ row }) => value(row));
    part("labels").data = {
      x: column((row) => x[row]),
      y: column((row) => y[row]),
      word: column((row) => words[row]),
      colour: column((row) => (marked.includes(row) ? ORANGE : INK)),
      style: column((row) => (row === marked[0] ? "bold" : "normal")),
    };
  });
}

function showRanges(spans) {
  [plot.x_range, plot.y_range].forEach((range, n) => range.setv({ start: spans[n][0], end: spans[n][1] }));
}

function span(values) {
  const low = values.reduce((a, b) => Math.min(a, b)), high = values.reduce((a, b) => Math.max(a, b));
  const margin = (high - low) * 0.07 || 1;
  return [low - margin, high + margin];
}

const showAll = () => showRanges([span(x), span(y)]);
const around = (middle, size) => [middle - size / 2, middle + size / 2];
const zoom = (factor) => showRanges([plot.x_range, plot.y_range].map(({ start, end }) => around((start + end) / 2, (end - start) * factor)));

function drawLines() {
  const [first, ...near] = marked, column = (value) => near.map(value);
  part("lines").data = { x0: column(() => x[first]), y0: column(() => y[first]), x1: column((row) => x[row]), y1: column((row) => y[row]) };
  relabel();
}

function choose(row) {
  const cosines = units.map((other) => dot(other, units[row]));
  const near = all.filter((other) => folded[other] !== folded[row]).sort((a, b) => cosines[b] - cosines[a]);
  marked = [row, ...near.slice(0, LISTED)];
  byId("chosen").textContent = words[row];
  byId("about").textContent = "Its nearest words among those on the map, with their cosines:";
  list("neighbours", near, cosines);
  drawLines();
}

// Chooses a word, and zooms in until about a hundred words are in sight.
function goTo(row) {
  const share = Math.min(Math.sqrt(60 / words.length), 1);
  showRanges([x, y].map((values) => around(values[row], share * span(values).reduce((low, high) => high - low))));
  list("matches", []);
  choose(row);
}

function arrange(cosines) {
  x = cosines ?? data.x;
  order = cosines ? [...all].sort((a, b) => Math.abs(x[b]) - Math.abs(x[a])) : all;
  const colourOf = (row) => (!cosines || Math.abs(x[row]) < Math.abs(x[order[all.length >> 2]]) ? GREY : x[row] < 0 ? BLUE : ORANGE);
  part("points").data = { x, y, colour: all.map(colourOf) };
  part("axis").visible = Boolean(cosines);
  byId("back").disabled = !cosines;
  byId("problem").textContent = "";
  list("lowest", cosines ? order.filter((row) => x[row] < 0) : [], x);
  list("highest", cosines ? order.filter((row) => x[row] > 0) : [], x);
  showAll();
  drawLines();
}

function spanAxis() {
  const ends = ["low", "high"].map((id) => byId(id).value.split(/[\s,;]+/).filter(Boolean));
  const unknown = ends.flat().filter((word) => rowOf(word) < 0);
  const refuse = (cause) => { byId("problem").textContent = cause; };
  if (unknown.length) return refuse(`Not on the map: ${unknown.join(", ")}.`);
  if (!ends.every((end) => end.length)) return refuse("Give at least one word for each end.");
  const [low, high] = ends.map((end) => units[0].map((_, n) => end.reduce((sum, word) => sum + units[rowOf(word)][n], 0) / end.length));
  const line = high.map((value, n) => value - low[n]);
  if (dot(line, line) < 1e-10) return refuse("The two ends are the same.");
  const direction = unit(line);
  part("axis").axis_label = new (Bokeh.Models.get("PlainText"))({ text: `← ${ends[0].join(", ")}   ·   ${ends[1].join(", ")} →` });
  arrange(units.map((row) => dot(row, direction)));
}

function search() {
  const typed = byId("search").value.normalize().trim(), wanted = typed.toLowerCase().replaceAll(" ", "_");
  const holders = typed ? all.filter((row) => folded[row].includes(wanted)) : [];
  const matches = [...new Set([rowOf(typed), ...holders.filter((row) => folded[row].startsWith(wanted)), ...holders])].filter((row) => row >= 0);
  byId("missing").textContent = typed && !matches.length ? `${typed} is not on the map.` : "";
  list("matches", matches);
  return matches;
}

plot.on_event("tap", ({ sx, sy }) => {
  const label = labels.find(({ left, top, half }) => Math.abs(sx - left) < half && sy < top + 2 && sy > top - LABEL_HEIGHT - 2);
  const distances = all.map(onScreen).map(([left, top]) => Math.hypot(left - sx, top - sy));
  const nearest = all.reduce((a, b) => (distances[b] < distances[a] ? b : a));
  list("matches", []);
  if (label || distances[nearest] < REACH) choose(label?.row ?? nearest);
});
for (const changed of [plot.x_range.change, plot.y_range.change, plot.properties.inner_width.change, plot.properties.inner_height.change]) changed.connect(relabel);

const onEnter = (action) => (event) => { if (event.key === "Enter") action(); };
byId("search").oninput = search;
byId("search").onkeydown = onEnter(() => search().slice(0, 1).forEach(goTo));
byId("low").onkeydown = byId("high").onkeydown = onEnter(spanAxis);
byId("span").onclick = spanAxis;
byId("back").onclick = () => arrange();
byId("all").onclick = showAll;
byId("in").onclick = () => zoom(0.5);
byId("out").onclick = () => zoom(2);
arrange();
document.querySelector("main").ariaBusy = "false";
