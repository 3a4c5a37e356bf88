import { label, line, ring } from "./paint.js";

// drawGrid rules the level into the space's cells, and lights those that a wall's bounds reach.
export function drawGrid(ctx, scenery, floor, cell, lit) {
  if (!(cell > 0.2)) return; // too fine to draw
  const { lo, hi } = scenery;
  const snap = (v) => Math.floor(v / cell) * cell;
  ctx.beginPath();
  for (let x = snap(lo.X) + cell; x < hi.X; x += cell) ctx.rect(x, lo.Y, 0.04, hi.Y - lo.Y);
  for (let y = snap(lo.Y) + cell; y < hi.Y; y += cell) ctx.rect(lo.X, y, hi.X - lo.X, 0.04);
  ctx.fillStyle = lit ? "#5fd4ff48" : "#ffffff08";
  ctx.fill();
  if (!lit) return;
  ctx.beginPath();
  for (const wall of scenery.wallsOn(floor)) {
    const x = snap(wall.lo.X), y = snap(wall.lo.Y);
    ctx.rect(x, y, snap(wall.hi.X) + cell - x, snap(wall.hi.Y) + cell - y);
  }
  ctx.fillStyle = "#5fd4ff1c";
  ctx.fill();
}

// drawRewound shows where the server had each hitbox when it judged the player's last shot.
export function drawRewound(ctx, { rewound, fighters, me }, radius) {
  for (const then of rewound) {
    if (then.floor !== me.floor) continue;
    ring(ctx, then.at, radius + 0.08, 0.07, "#8dff9c");
    const now = fighters.find((f) => f.id === then.id && f.floor === then.floor);
    if (now) line(ctx, then.at, now.at, 0.03, "#8dff9c70");
  }
}

export function drawInterest(ctx, { me, sizes: { whizz, sight, earshot } }) {
  ctx.setLineDash([0.25, 0.35]);
  for (const [name, radius] of Object.entries({ whizz, sight, earshot })) {
    ring(ctx, me.at, radius, 0.05, "#5fd4ff90");
    for (const side of [-1, 1]) label(ctx, name, { X: me.at.X + side * (radius + 1), Y: me.at.Y }, "#5fd4ff");
  }
  ctx.setLineDash([]);
}
