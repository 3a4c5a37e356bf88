// The colours, and the few strokes that everything is drawn with.

const materials = {
  concrete: { fill: "#6b7a90", edge: "#93a3ba", spark: "#d5dbe4" },
  wood: { fill: "#a56a35", edge: "#5e3a1a", spark: "#e0a05c" },
  metal: { fill: "#35707c", edge: "#6fb7c2", spark: "#fff1b0" },
  glass: { fill: "#8fdcff80", edge: "#b8ecff", spark: "#b8ecff" },
  brick: { fill: "#8f4f3f", edge: "#d08f78", spark: "#d08f78" },
  sandbag: { fill: "#9c8f66", edge: "#5d5438", spark: "#d8cba0" },
  door: { fill: "#e8d9b5", edge: "#e8d9b5", spark: "#e8d9b5" },
  barrel: { fill: "#d9541e", edge: "#ffc247", spark: "#ff9550" },
  flesh: { fill: "#c2444f", edge: "#ff5566", spark: "#ff4d5e" },
};

const tracers = {
  "9mm": "#ffd97a",
  gauge: "#ff9550",
  sniper: "#7ce8ff",
  ricochet: "#8dff9c",
  explosive: "#ff6a4d",
  thrown: "#c6e86b",
};

export const teams = [
  { name: "blue", colour: "#5fb4ff", glow: "#2a6f94" },
  { name: "red", colour: "#ff6b6b", glow: "#94403a" },
];

export const materialColours = (name) => materials[name] ?? materials.concrete;
export const tracerColour = (kind) => tracers[kind] ?? "#ffb547";
export const fighterColour = (f) => (f.id === 0 ? "#93a3ba" : teams[f.team].colour);

export function line(ctx, from, to, width, colour) {
  ctx.beginPath();
  ctx.moveTo(from.X, from.Y);
  ctx.lineTo(to.X, to.Y);
  ctx.lineWidth = width;
  ctx.strokeStyle = colour;
  ctx.stroke();
}

export function disc(ctx, at, radius, colour) {
  ctx.beginPath();
  ctx.arc(at.X, at.Y, radius, 0, 2 * Math.PI);
  ctx.fillStyle = colour;
  ctx.fill();
}

export function ring(ctx, at, radius, width, colour, from = 0, to = 2 * Math.PI) {
  ctx.beginPath();
  ctx.arc(at.X, at.Y, radius, from, to);
  ctx.lineWidth = width;
  ctx.strokeStyle = colour;
  ctx.stroke();
}

// glow takes a colour written as #rrggbb.
export function glow(ctx, at, radius, colour) {
  const light = ctx.createRadialGradient(at.X, at.Y, 0, at.X, at.Y, radius);
  light.addColorStop(0, colour);
  light.addColorStop(0.3, colour + "50");
  light.addColorStop(1, colour + "00");
  disc(ctx, at, radius, light);
}

// label scales the text itself, since browsers set fonts under a pixel high badly.
export function label(ctx, text, at, colour) {
  ctx.save();
  ctx.translate(at.X, at.Y);
  ctx.scale(1 / 24, 1 / 24);
  ctx.font = '600 10px system-ui, "Liberation Sans", sans-serif';
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.fillStyle = colour;
  ctx.fillText(text, 0, 0);
  ctx.restore();
}

export const along = (from, angle, length) => ({ X: from.X + Math.cos(angle) * length, Y: from.Y + Math.sin(angle) * length });
export const bearing = (from, to) => Math.atan2(to.Y - from.Y, to.X - from.X);
export const lerp = (a, b, t) => ({ X: a.X + (b.X - a.X) * t, Y: a.Y + (b.Y - a.Y) * t });
