import { Camera } from "./camera.js";
import { Effects } from "./effects.js";
import { drawFighters } from "./fighters.js";
import { drawFloors, element, readSettings, showNotice, showStatus } from "./hud.js";
import { Input } from "./input.js";
import { drawGrid, drawInterest, drawRewound } from "./overlays.js";
import { Scenery } from "./scenery.js";

const camera = new Camera(element("view"));
const input = new Input(element("view"), element("salvo"));
const effects = new Effects();
const walls = new Map();
let scenery, doors = new Scenery([]), frame, lastTime = performance.now();

const client = await startClient();
const socket = new WebSocket(new URL("play", location.href.replace(/^http/, "ws")));
socket.binaryType = "arraybuffer";
socket.onopen = animate;
socket.onclose = ({ reason }) => showNotice(`Connection lost${reason && ": " + reason}. Reload to join again.`);
socket.onmessage = ({ data }) => {
  client.receive(performance.now(), new Uint8Array(data));
  // A tab in the background gets no animation frames, but is still a player.
  if (document.hidden && performance.now() - lastTime > 50) advance();
};

async function startClient() {
  try {
    const go = new Go();
    const { instance } = await WebAssembly.instantiateStreaming(fetch("client.wasm"), go.importObject);
    go.run(instance);
    return newSalvoClient((packet) => socket.send(packet));
  } catch (error) {
    showNotice(`The client did not load: ${error.message}`);
    throw error;
  }
}

function animate() {
  if (socket.readyState !== WebSocket.OPEN) return;
  advance();
  if (frame) draw();
  requestAnimationFrame(animate);
}

// advance gives the Go client the controls, and takes a client.Frame back.
function advance() {
  const now = performance.now(), elapsed = now - lastTime;
  lastTime = now;
  const controls = { ...input.read(camera, frame?.weapons.length), ...readSettings() };
  const next = JSON.parse(client.frame(now, JSON.stringify(controls)));
  showNotice(next.notice);
  if (!next.ready) return;
  frame = { fighters: [], rounds: [], cues: [], rewound: [], built: [], broken: [], ...next };
  updateWalls();
  effects.add(frame, now, elapsed);
  camera.follow(frame.me.at, scenery);
  dispatchEvent(new CustomEvent("arenaframe", { detail: { frame, camera } }));
}

// updateWalls keeps the few walls that move apart, so that a swinging door does not rebuild all the scenery.
function updateWalls() {
  const changed = [...frame.broken.map((id) => walls.get(id)), ...frame.built];
  for (const wall of frame.built) walls.set(wall.id, wall);
  for (const id of frame.broken) walls.delete(id);
  const sceneryOf = (moves) => new Scenery([...walls.values()].filter((wall) => wall.moves === moves));
  if (changed.some((wall) => wall && !wall.moves)) scenery = sceneryOf(false);
  if (changed.some((wall) => wall?.moves)) doors = sceneryOf(true);
}

function draw() {
  const { me, sizes } = frame;
  const ctx = camera.begin("#080b11");
  scenery.drawGround(ctx);
  drawGrid(ctx, scenery, me.floor, sizes.cell, element("grid").checked);
  scenery.drawStairs(ctx, me.floor);
  effects.drawStains(ctx, me.floor);
  scenery.drawShadows(ctx, me.floor, me.at, sizes.eye, doors.wallsOn(me.floor));
  scenery.drawOtherFloors(ctx, me.floor);
  scenery.drawWalls(ctx, me.floor);
  doors.drawWalls(ctx, me.floor);
  drawFighters(ctx, frame, sizes.body);
  effects.draw(ctx, me.floor, lastTime);
  if (element("rewound").checked) drawRewound(ctx, frame, sizes.body);
  if (element("interest").checked) drawInterest(ctx, frame);
  drawFloors(scenery, frame);
  showStatus(frame);
}
