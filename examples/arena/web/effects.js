import { along, bearing, disc, glow, label, lerp, line, materialColours, ring, tracerColour } from "./paint.js";

// A salvo makes more effects than a canvas can draw, and their light adds up to white.
// Past the first count they are dimmed, and past the second the oldest go early.
const manyEffects = 200, mostEffects = 700;
const mostStains = 400;
const tracerLife = 380;

// Effects is whatever lingers on screen after the frame in which it happened.
export class Effects {
  #live = [];
  #stains = [];

  add(frame, now, elapsed) {
    const start = (floor, life, draw) => this.#live.push({ floor, born: now, life, draw });
    for (const cue of frame.cues) {
      if (cue.floor !== frame.me.floor || (cue.type === "whizz" && frame.me.health === 0)) continue;
      const [life, make] = cues[cue.type];
      start(cue.floor, life, make(cue, frame.me));
      if (["impact", "blast", "break"].includes(cue.type)) this.#stains.push(stain(cue));
    }
    const busy = this.#live.length > manyEffects;
    for (const round of frame.rounds) {
      if (!busy || round.floor === frame.me.floor) start(round.floor, tracerLife, tracer(round, elapsed));
    }
    this.#live = this.#live.filter((e) => now - e.born < e.life).slice(-mostEffects);
    this.#stains = this.#stains.slice(-mostStains);
  }

  drawStains(ctx, floor) {
    for (const s of this.#stains) if (s.floor === floor) s.draw(ctx);
  }

  draw(ctx, floor, now) {
    const exposure = Math.min(1, Math.sqrt(manyEffects / this.#live.length));
    ctx.save();
    ctx.globalCompositeOperation = "lighter";
    for (const e of this.#live) {
      const age = (now - e.born) / e.life;
      ctx.globalAlpha = exposure * (1 - age) * (e.floor === floor ? 1 : 0.09);
      e.draw(ctx, age);
    }
    ctx.restore();
  }
}

// A tracer is the stretch that a round flew in one frame. Its older end is fainter.
function tracer({ from, to, height, kind }, elapsed) {
  const colour = tracerColour(kind);
  if (kind === "thrown") {
    // It is drawn above the spot that it is over, and larger as it rises.
    const aloft = { X: to.X, Y: to.Y - height / 2 };
    return (ctx, age) => {
      disc(ctx, to, 0.07 * (1 - age), "#4a5a30");
      disc(ctx, aloft, (0.13 + 0.04 * height) * (1 - age) ** 3, colour);
    };
  }
  const width = { sniper: 0.12, explosive: 0.16, gauge: 0.04 }[kind] ?? 0.065;
  return (ctx, age) => {
    const fade = ctx.createLinearGradient(from.X, from.Y, to.X, to.Y);
    const tail = Math.max(0.1, 1 - elapsed / tracerLife / (1 - age));
    fade.addColorStop(0, colour + Math.round(255 * tail).toString(16));
    fade.addColorStop(1, colour);
    ctx.lineCap = "butt";
    line(ctx, from, to, width, fade);
    ctx.globalAlpha *= 0.16;
    line(ctx, from, to, width * 4, fade);
  };
}

// Each type of cue has a life in milliseconds, and a function that makes its drawing.
const cues = {
  muzzle: [140, ({ at, dir, kind }) => (ctx) => {
    const aim = Math.atan2(dir.Y, dir.X);
    ctx.beginPath();
    for (const [turn, length] of [[0, 0], [0.5, 0.4], [0, 1.2], [-0.5, 0.4]]) {
      const corner = along(at, aim + turn, length);
      ctx.lineTo(corner.X, corner.Y);
    }
    ctx.fillStyle = "#ffe9b0";
    ctx.fill();
    ctx.globalAlpha *= 0.45;
    glow(ctx, along(at, aim, 0.4), 1.7, tracerColour(kind));
  }],

  impact: [420, ({ at, dir, material }) => {
    const colour = materialColours(material).spark;
    const reach = { metal: 2.2, glass: 1.6 }[material] ?? 1.1;
    const sparks = scatter(at, 6, Math.atan2(dir.Y, dir.X), 2.4, reach);
    return (ctx, age) => {
      drawSparks(ctx, at, sparks, age, material === "metal" ? 0.04 : 0.06, colour);
      ctx.globalAlpha *= 0.5;
      if (age < 0.4) glow(ctx, at, 0.7, colour);
    };
  }],

  break: [700, ({ at, material }) => {
    const pieces = scatter(at, 16, 0, 2 * Math.PI, 2.2);
    return (ctx, age) => drawSparks(ctx, at, pieces, age, 0.12, materialColours(material).spark);
  }],

  blast: [650, ({ at, radius }) => {
    const sparks = scatter(at, 28, 0, 2 * Math.PI, radius);
    return (ctx, age) => {
      glow(ctx, at, radius * (0.7 + 0.3 * age), "#ff7a2e");
      glow(ctx, at, radius * 0.45, "#fff0c0");
      ring(ctx, at, radius * easeOut(age), 0.06, "#ffb547");
      drawSparks(ctx, at, sparks, age, 0.07, "#ffd98a");
    };
  }],

  // A round passed close: an arc on that side of the player.
  whizz: [450, ({ at }, me) => (ctx, age) => {
    const side = bearing(me.at, at);
    for (const radius of [0.9, 1.15]) ring(ctx, me.at, radius + age / 2, 0.05, "#9fb4cf", side - 0.5, side + 0.5);
  }],

  // A shot was heard but not seen.
  sound: [400, ({ at }) => (ctx, age) => ring(ctx, at, 0.6 + age, 0.05, "#4a6185")],

  text: [900, ({ at, text }) => {
    const [end] = scatter(at, 1, -Math.PI / 2, 2.5, 3);
    return (ctx, age) => label(ctx, text, lerp(at, end, easeOut(age)), "#ffe9a8");
  }],
};

function stain({ type, at, dir, floor, material, radius }) {
  if (type === "blast") return { floor, draw: (ctx) => glow(ctx, at, radius / 2, "#111722") };
  const specks = type === "break" ? scatter(at, 9, 0, 2 * Math.PI, 1) : scatter(at, 2, Math.atan2(dir.Y, dir.X), 2, 0.8);
  return { floor, draw: (ctx) => specks.forEach((p) => disc(ctx, p, 0.05, materialColours(material).spark + "38")) };
}

const easeOut = (t) => 1 - (1 - t) ** 3;

function scatter(at, count, angle, cone, reach) {
  return Array.from({ length: count }, () => along(at, angle + (Math.random() - 0.5) * cone, reach * (0.3 + 0.7 * Math.random())));
}

function drawSparks(ctx, at, ends, age, width, colour) {
  const head = easeOut(age + 0.08), tail = Math.max(0, head - 0.25 * (1 - age));
  for (const end of ends) line(ctx, lerp(at, end, tail), lerp(at, end, head), width, colour);
}
