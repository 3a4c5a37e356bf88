import { label, lerp, materialColours } from "./paint.js";

// Scenery is the level's walls, joined into a path for each floor and material.
export class Scenery {
  lo = { X: Infinity, Y: Infinity };
  hi = { X: -Infinity, Y: -Infinity };
  #floors = new Map();

  constructor(walls) {
    for (const wall of walls) {
      this.lo = { X: Math.min(this.lo.X, wall.lo.X), Y: Math.min(this.lo.Y, wall.lo.Y) };
      this.hi = { X: Math.max(this.hi.X, wall.hi.X), Y: Math.max(this.hi.Y, wall.hi.Y) };
      for (const number of wall.floors) this.#add(wall, number);
    }
  }

  #add(wall, number) {
    if (!this.#floors.has(number)) this.#floors.set(number, { walls: [], stairs: [], sensors: new Path2D(), all: new Path2D(), materials: new Map() });
    const floor = this.#floors.get(number);
    if (wall.link) return floor.stairs.push(wall);
    if (wall.sensor) return floor.sensors.addPath(outline(wall));
    if (!floor.materials.has(wall.material)) floor.materials.set(wall.material, new Path2D());
    const path = outline(wall);
    floor.materials.get(wall.material).addPath(path);
    floor.all.addPath(path);
    floor.walls.push(wall);
  }

  get floors() {
    return [...this.#floors.keys()].sort((a, b) => a - b);
  }

  wallsOn(number) {
    return this.#floors.get(number)?.walls ?? [];
  }

  drawGround(ctx) {
    const { lo, hi } = this;
    ctx.fillStyle = "#212c3e";
    ctx.fillRect(lo.X, lo.Y, hi.X - lo.X, hi.Y - lo.Y);
  }

  drawOtherFloors(ctx, current) {
    ctx.fillStyle = "#9db8e80d";
    for (const [number, floor] of this.#floors) if (number !== current) ctx.fill(floor.all);
  }

  drawStairs(ctx, number) {
    for (const { lo, hi, toFloor } of this.#floors.get(number)?.stairs ?? []) {
      const steps = 6, tread = (hi.X - lo.X) / steps;
      for (let i = 0; i < steps; i++) {
        ctx.fillStyle = `hsl(215 24% ${toFloor > number ? 22 + 3 * i : 6 + 3 * i}%)`;
        ctx.fillRect(lo.X + i * tread, lo.Y, tread * 0.88, hi.Y - lo.Y);
      }
      label(ctx, toFloor > number ? "UP" : "DOWN", lerp(lo, hi, 0.5), "#dfe7f2");
    }
  }

  // drawShadows darkens what is out of sight from an eye at a height.
  drawShadows(ctx, number, eye, height, doors) {
    const far = (p) => lerp(eye, p, 1 + 200 / (Math.hypot(p.X - eye.X, p.Y - eye.Y) || 1));
    ctx.beginPath();
    for (const wall of [...this.wallsOn(number), ...doors]) {
      if (wall.material === "glass" || (wall.top > 0 && wall.top < height)) continue;
      const [left, right] = silhouette(wall, eye);
      ctx.moveTo(left.X, left.Y);
      for (const p of [right, far(right), far(lerp(left, right, 0.5)), far(left)]) ctx.lineTo(p.X, p.Y);
    }
    ctx.fillStyle = "#05070c68";
    ctx.fill();
  }

  drawWalls(ctx, number, edge = 0.05) {
    ctx.fillStyle = "#5fb4ff24";
    if (this.#floors.has(number)) ctx.fill(this.#floors.get(number).sensors);
    ctx.lineWidth = edge;
    for (const [material, path] of this.#floors.get(number)?.materials ?? []) {
      const colours = materialColours(material);
      ctx.fillStyle = colours.fill;
      ctx.strokeStyle = colours.edge;
      ctx.fill(path);
      ctx.stroke(path);
    }
  }
}

function outline({ points, radius }) {
  const path = new Path2D();
  if (points.length > 2) {
    // Overlapping shapes of one path cancel out, unless they wind the same way.
    const area = points.reduce((sum, p, i) => sum + points.at(i - 1).X * p.Y - points.at(i - 1).Y * p.X, 0);
    for (const p of area < 0 ? points.toReversed() : points) path.lineTo(p.X, p.Y);
  } else {
    // A circle, a capsule and a segment are all two half circles.
    const a = points[0], b = points.at(-1), r = Math.max(radius, 0.05);
    const across = Math.atan2(b.Y - a.Y, b.X - a.X) + Math.PI / 2;
    path.arc(a.X, a.Y, r, across, across + Math.PI);
    path.arc(b.X, b.Y, r, across + Math.PI, across);
  }
  path.closePath();
  return path;
}

// silhouette returns the two ends of a wall, as seen from the eye.
function silhouette({ points, radius }, eye) {
  const corners = radius === 0 ? points : points.flatMap((p) => {
    const k = radius / (Math.hypot(p.X - eye.X, p.Y - eye.Y) || 1);
    const x = (eye.Y - p.Y) * k, y = (p.X - eye.X) * k;
    return [{ X: p.X + x, Y: p.Y + y }, { X: p.X - x, Y: p.Y - y }];
  });
  const turn = (a, b) => (a.X - eye.X) * (b.Y - eye.Y) - (a.Y - eye.Y) * (b.X - eye.X);
  return [corners.reduce((a, b) => (turn(a, b) < 0 ? b : a)), corners.reduce((a, b) => (turn(a, b) > 0 ? b : a))];
}
