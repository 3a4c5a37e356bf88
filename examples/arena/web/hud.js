import { disc, fighterColour, teams } from "./paint.js";

export const element = (id) => document.getElementById(id);

function show(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export const showNotice = (text) => show("notice", text);

// readSettings returns the panel's part of a client.Controls.
export function readSettings() {
  for (const output of document.querySelectorAll("output")) {
    const slider = element(output.htmlFor.value);
    const text = slider.value + slider.dataset.unit;
    if (output.value !== text) output.value = text;
  }
  return {
    latency: element("latency").valueAsNumber,
    loss: element("loss").valueAsNumber / 100,
    prediction: element("prediction").checked,
    compensation: element("compensation").checked,
    rewound: element("rewound").checked,
  };
}

export function showStatus({ me, gun, weapons, meters, kills, score, salvo }) {
  element("health").value = me.health;
  show("health-text", String(me.health));
  show("weapon", weapons[gun.weapon] ?? "");
  show("ammo", me.health === 0 ? "–" : gun.reloading ? "reloading" : gun.magazine ? `${gun.ammo} / ${gun.magazine}` : "∞");
  teams.forEach(({ name }, team) => show(name, String(score[team])));
  show("team", `You are ${teams[me.team].name} · ${kills === 1 ? "1 kill" : `${kills} kills`}`);
  show("tick", `${meters.tickMs.toFixed(2)} ms`);
  show("ping", `${meters.roundMs} ms`);
  show("fired", meters.fired.toLocaleString("en-GB"));
  show("traffic", `${(meters.down / 1000).toFixed(1)} / ${(meters.up / 1000).toFixed(1)}`);
  element("salvo").disabled = salvo;

  const list = element("weapons");
  if (list.textContent !== weapons.join("")) {
    list.replaceChildren(...weapons.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  }
  [...list.children].forEach((item, i) => item.classList.toggle("held", i === gun.weapon));
}

// drawFloors stacks the floors in perspective, with everyone in sight on them.
export function drawFloors(scenery, { fighters, me }) {
  const canvas = element("floors"), ctx = canvas.getContext("2d");
  const { lo, hi, floors } = scenery;
  const pitch = canvas.height / floors.length, depth = Math.min(pitch - 10, 200), lean = 70, margin = 34;
  const kx = (canvas.width - lean - margin) / (hi.X - lo.X), ky = depth / (hi.Y - lo.Y), skew = -lean / (hi.Y - lo.Y);
  ctx.reset();
  ctx.font = '600 22px system-ui, "Liberation Sans", sans-serif';
  floors.toReversed().forEach((floor, row) => {
    const top = (row + 0.5) * pitch - depth / 2;
    const place = ({ X, Y }) => ({ X: margin + lean + (X - lo.X) * kx + (Y - lo.Y) * skew, Y: top + (Y - lo.Y) * ky });
    const origin = place({ X: 0, Y: 0 });
    ctx.globalAlpha = floor === me.floor ? 1 : 0.4;
    ctx.setTransform(kx, 0, skew, ky, origin.X, origin.Y);
    scenery.drawGround(ctx);
    scenery.drawWalls(ctx, floor, 0.15);
    ctx.resetTransform();
    ctx.fillStyle = "#dfe7f2";
    ctx.fillText(floor, 4, top + depth / 2 + 8);
    for (const f of fighters) if (f.floor === floor) disc(ctx, place(f.at), f.bot ? 3.5 : 6, fighterColour(f));
  });
}
