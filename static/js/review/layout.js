// Places labelled boxes on horizontal lanes: topics on the left, keyphrases on the right.
// A box only ever goes where it is free, so none overlap. The least important may be left out.

const LANE_HEIGHT = 27;
const GAP = 8;
const GUTTER = 34;
const COLUMNS = 36;
const PASSES = 5;
// Past this share of the lanes, boxes would hide the edges.
const FULLEST = 0.55;

/**
 * `boxes` are {id, kind, width, needed}, most important first, and `edges` are {from, to, outer}.
 * Returns a Map from id to the centre {x, y}.
 */
export function layOut(boxes, edges, width, height) {
  const lanes = Math.max(1, Math.floor(height / LANE_HEIGHT));
  const kept = boxes.filter((box, place) => box.needed || widthOf(boxes.slice(0, place + 1)) <= FULLEST * lanes * width);
  const share = widthOf(kept.filter((box) => box.kind === "topic")) / widthOf(kept);
  const divide = width * Math.min(0.62, Math.max(0.38, share));
  const sides = { topic: [0, divide - GUTTER / 2], keyphrase: [divide + GUTTER / 2, width] };
  const room = { lanes, height, spacing: Math.sqrt((width * height) / kept.length) };
  const placed = new Map();
  for (let pass = 0; pass < PASSES; pass++) {
    for (const box of kept) {
      placed.delete(box.id);
      const best = bestSpot(box, sides[box.kind], room, surroundings(box, edges, placed));
      if (best) placed.set(box.id, best);
    }
  }
  return placed;
}

const widthOf = (boxes) => boxes.reduce((sum, box) => sum + box.width, 0);

/** Return the boxes placed so far, the links from this one to them, and the lines among them. */
function surroundings({ id }, edges, placed) {
  const links = [];
  const lines = [];
  for (const { from, to, outer } of edges) {
    const ends = [placed.get(from), placed.get(to)].filter(Boolean);
    if (ends.length === 2) lines.push(ends);
    else if (ends.length && (from === id || to === id)) links.push({ other: ends[0], outer });
  }
  return { others: [...placed.values()], links, lines };
}

function bestSpot({ width }, [left, right], room, around) {
  const slack = right - left - width;
  let best = null;
  for (let lane = 0; lane < room.lanes && slack >= 0; lane++) {
    const y = ((lane + 0.5) * room.height) / room.lanes;
    const inLane = around.others.filter((other) => other.y === y);
    for (let column = 0; column <= COLUMNS; column++) {
      const x = left + width / 2 + (slack * column) / COLUMNS;
      if (inLane.some((other) => Math.abs(other.x - x) < (other.width + width) / 2 + GAP)) continue;
      const spot = { x, y, width, cost: 0 };
      spot.cost += pull(spot, around, room) + offCentre(spot, left, right, room);
      if (best && spot.cost >= best.cost) continue;
      spot.cost += crowding(spot, around, room) + hiding(spot, around);
      if (!best || spot.cost < best.cost) best = spot;
    }
  }
  return best;
}

/** Edges should be short, and the outer ones level, so that they do not cross each other. */
function pull({ x, y }, { links }, { spacing }) {
  let cost = 0;
  for (const { other, outer } of links) {
    const length = Math.sqrt((other.x - x) ** 2 + ((outer ? 3 : 1.3) * (other.y - y)) ** 2);
    cost += (length / spacing) * (outer ? 0.9 : 0.7 / Math.sqrt(links.length));
  }
  return cost;
}

/** Boxes keep their distance where there is room. */
function crowding({ x, y, width }, { others }, { spacing }) {
  let cost = 0;
  for (const other of others) {
    const across = Math.max(0, Math.abs(other.x - x) - (other.width + width) * 0.3);
    const nearness = 1 / (0.3 + (across ** 2 + (1.6 * (other.y - y)) ** 2) / (0.6 * spacing) ** 2);
    cost += 1.1 * nearness * nearness;
  }
  return cost;
}

/** An edge that passes behind a third box seems to end there. */
function hiding(spot, { others, links, lines }) {
  let count = 0;
  for (const [start, end] of lines) count += crosses(start, end, spot);
  for (const link of links) {
    for (const other of others) count += other !== link.other && crosses(spot, link.other, other);
  }
  return 0.9 * count;
}

function crosses(start, end, box) {
  const [halfWidth, halfHeight] = [box.width / 2, LANE_HEIGHT / 2 - 2];
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const [offsetX, offsetY] = [box.x - start.x - dx / 2, box.y - start.y - dy / 2];
  return (
    Math.abs(offsetX) < halfWidth + Math.abs(dx) / 2 &&
    Math.abs(offsetY) < halfHeight + Math.abs(dy) / 2 &&
    Math.abs(dx * offsetY - dy * offsetX) < halfWidth * Math.abs(dy) + halfHeight * Math.abs(dx)
  );
}

/** Without this, crowding would drive every box to the border. */
function offCentre({ x, y }, left, right, { height }) {
  return 0.4 * (((2 * (x - left)) / (right - left) - 1) ** 2 + ((2 * y) / height - 1) ** 2);
}
