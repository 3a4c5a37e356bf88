import { along, disc, fighterColour, glow, label, line, ring, teams } from "./paint.js";

export function drawFighters(ctx, { fighters, me }, radius) {
  for (const f of fighters) {
    if (f.floor !== me.floor) disc(ctx, f.at, radius, fighterColour(f) + "18");
  }
  for (const f of fighters) {
    if (f.floor !== me.floor) continue;
    const colour = fighterColour(f);
    if (f.id === me.id) glow(ctx, f.at, radius * 4, teams[f.team].glow);
    if (f.id === me.id) ring(ctx, f.at, radius * 1.35, 0.06, "#ffffff");
    drawBody(ctx, f, f.crouching ? radius * 0.72 : radius, colour);
    if (f.id === 0) continue;
    drawHealth(ctx, { X: f.at.X, Y: f.at.Y - radius - 0.35 }, f.health / 100, colour);
    const name = f.id === me.id ? "you" : `${f.bot ? "bot" : "player"} ${f.id}`;
    label(ctx, f.crouching ? `${name}, crouching` : name, { X: f.at.X, Y: f.at.Y - radius - 0.78 }, f.bot ? colour : "#ffffff");
  }
}

function drawBody(ctx, { at, heading }, radius, colour) {
  const aim = heading * Math.PI / 180;
  const grip = along(at, aim, radius * 1.25);
  disc(ctx, { X: at.X + 0.08, Y: at.Y + 0.12 }, radius, "#00000060");
  line(ctx, at, along(at, aim, radius * 2.1), 0.14, "#dfe7f2");
  for (const side of [-1.2, 1.2]) line(ctx, along(at, aim + side, radius * 0.8), grip, 0.16, colour);
  disc(ctx, at, radius, colour);
  disc(ctx, at, radius * 0.62, "#0c111acc");
  ring(ctx, at, radius * 0.4, 0.09, "#ffffff", aim - 0.8, aim + 0.8);
}

function drawHealth(ctx, at, share, colour) {
  const left = along(at, Math.PI, 0.55);
  line(ctx, left, along(left, 0, 1.1), 0.1, "#000000a0");
  line(ctx, left, along(left, 0, 1.1 * share), 0.1, colour);
}
