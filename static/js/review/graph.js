// Draws the unified graph with vis-network, at its natural size, and keeps it in step with the
// focus and the verdicts. vis paints labels on a canvas, so they are never read as markup.

import { light, lit, moveTo } from "./focus.js";
import { layOut } from "./layout.js";
import { toggle, verdictOf } from "./verdicts.js";

const SIGNS = { accepted: "✓ ", rejected: "✕ ", "": "" };
const MARGIN = { top: 4, bottom: 3, left: 8, right: 8 };
const COLOURS = ["surface", "surface-2", "border", "border-strong", "text", "muted", "accent", "accent-soft", "warning", "warning-soft", "success", "success-soft"];

const container = document.getElementById("graph");
const face = getComputedStyle(document.body).fontFamily;
const ruler = document.createElement("canvas").getContext("2d");

/** Return the theme's colours. Only a real property resolves `light-dark()`. */
function readColours() {
  return Object.fromEntries(COLOURS.map((name) => {
    container.style.color = `var(--${name})`;
    return [name, getComputedStyle(container).color];
  }));
}

/** Return a vertex with its font size, and a label and width that leave room for a sign. */
function measured(vertex, widest, enlarged) {
  const size = Math.round((enlarged ? 14 : 12) + 3 * vertex.score);
  ruler.font = `${size}px ${face}`;
  const widthOf = (label) => ruler.measureText(SIGNS.accepted + label).width + MARGIN.left + MARGIN.right;
  let label = vertex.label;
  while (label.length > 2 && widthOf(label) > widest) label = `${label.slice(0, -2)}…`;
  return { ...vertex, label, size, width: widthOf(label) };
}

function nodeStyle({ id, key, kind, label, size, listed }, colours) {
  const verdict = verdictOf(key);
  const tone = verdict === "accepted" ? "success" : kind === "topic" ? "warning" : "accent";
  const plain = verdict === "rejected" || !(listed || verdict);
  const color = {
    background: colours[verdict === "rejected" ? "surface-2" : plain ? "surface" : `${tone}-soft`],
    border: colours[key === lit ? "text" : plain ? "border-strong" : tone],
  };
  return {
    id,
    label: SIGNS[verdict] + label,
    color: { ...color, hover: color, highlight: color },
    borderWidth: key === lit ? 2.5 : plain ? 0.6 : 1,
    font: { size, face, color: colours[plain && key !== lit ? "muted" : "text"] },
    shapeProperties: { borderRadius: kind === "topic" ? 3 : 10 },
  };
}

/** Say whether an edge touches the vertex, or lies on its path from the text. */
function leadsTo(vertex, ends) {
  return ends.includes(vertex.id) || vertex.path.some((step, place) => ends.includes(step) && ends.includes(vertex.path[place + 1]));
}

/** A reason names its path only if all of it is drawn, or none of the graph is. */
function showPaths(vertices, isDrawn) {
  for (const { key, path } of vertices.filter((vertex) => vertex.path.length)) {
    const [steps, excuse] = document.querySelector(`[data-path="${key}"]`).children;
    excuse.hidden = path.every(isDrawn);
    steps.hidden = !excuse.hidden;
  }
}

function edgeStyle({ id, from, to, outer, main }, litVertices, colours) {
  const near = litVertices.some((vertex) => leadsTo(vertex, [from, to]));
  return {
    id,
    hidden: !(main || near),
    dashes: outer && [5, 4],
    width: near ? 1.8 : 1,
    color: { color: colours[near ? "accent" : "border-strong"], opacity: near || outer ? 1 : 0.45 },
  };
}

export function drawGraph() {
  if (!container) return;
  const graph = JSON.parse(document.getElementById("network").textContent);
  const nodes = new vis.DataSet();
  const edges = new vis.DataSet(graph.edges.map((edge, id) => ({ ...edge, id })));
  const bridges = new Set(graph.edges.filter((edge) => edge.outer).flatMap((edge) => [edge.from, edge.to]));
  const onPaths = new Set(graph.nodes.flatMap((vertex) => vertex.path));
  const importance = (vertex) => 8 * vertex.listed + 4 * onPaths.has(vertex.id) + bridges.has(vertex.id) + vertex.score;
  const byImportance = graph.nodes.toSorted((a, b) => importance(b) - importance(a) || a.id - b.id);
  let shown = [];
  let colours = readColours();

  const network = new vis.Network(container, { nodes, edges }, {
    autoResize: false,
    physics: false,
    layout: { improvedLayout: false },
    nodes: { shape: "box", margin: MARGIN, chosen: false },
    edges: { smooth: false, chosen: false },
    interaction: { hover: true, hoverConnectedEdges: false, selectable: false, dragView: false, zoomView: false },
  });

  function paint() {
    const litVertices = shown.filter((vertex) => vertex.key === lit);
    nodes.update(shown.map((vertex) => nodeStyle(vertex, colours)));
    edges.update(edges.map((edge) => edgeStyle(edge, litVertices, colours)));
  }

  function arrange() {
    const { clientWidth: width, clientHeight: height } = container;
    if (!width || !height) return showPaths(graph.nodes, () => true);
    const enlarged = container.matches(".enlarged *");
    const boxes = byImportance.map((vertex) => measured({ ...vertex, needed: vertex.listed || onPaths.has(vertex.id) }, 0.38 * width - 24, enlarged));
    const placed = layOut(boxes, graph.edges.filter((edge) => edge.main), width - 8, height - 8);
    shown = boxes.filter((box) => placed.has(box.id));
    showPaths(graph.nodes, (id) => placed.has(id));
    nodes.clear();
    nodes.add(shown.map((box) => ({ ...nodeStyle(box, colours), x: placed.get(box.id).x, y: placed.get(box.id).y })));
    paint();
    network.setOptions({ interaction: { dragView: enlarged, zoomView: enlarged } });
    network.setSize(`${width}px`, `${height}px`);
    network.moveTo({ position: { x: width / 2 - 4, y: height / 2 - 4 }, scale: 1 });
    container.network = network;
  }

  function decide(pointer, verdict) {
    const vertex = shown.find(({ id }) => id === network.getNodeAt(pointer.DOM));
    if (!vertex) return;
    toggle(document.querySelector(`#vertices [data-keys="${vertex.key}"]`), verdict);
    moveTo(document.getElementById(`row-${vertex.key}`));
  }

  function point(id) {
    container.classList.toggle("pointing", id !== undefined);
    light(shown.find((vertex) => vertex.id === id)?.key);
  }

  function changeTheme() {
    colours = readColours();
    paint();
  }

  network.on("hoverNode", ({ node }) => point(node));
  network.on("blurNode", () => point());
  network.on("click", ({ pointer, event }) => event.tapCount > 1 || decide(pointer, "accepted"));
  network.on("oncontext", ({ pointer, event }) => {
    event.preventDefault();
    decide(pointer, "rejected");
  });
  container.querySelector(".vis-network").removeAttribute("tabindex");
  document.addEventListener("keyco:lit", paint);
  document.addEventListener("keyco:verdicts", paint);
  document.addEventListener("keyco:theme", changeTheme);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changeTheme);
  new ResizeObserver(arrange).observe(container);
}
