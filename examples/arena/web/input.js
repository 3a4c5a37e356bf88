// Input gathers the keyboard and the mouse between frames.
export class Input {
  #keys = new Set();
  #pointer = { x: 0, y: 0 };
  #held = false;
  #once = {}; // presses that count even if released before the next frame
  #weapon = 0;

  constructor(canvas, salvoButton) {
    addEventListener("keydown", (event) => {
      const { code, ctrlKey, metaKey, altKey } = event;
      if (ctrlKey || metaKey || altKey) return;
      if (code.startsWith("Arrow")) event.preventDefault(); // or it would also move a slider that has the focus
      this.#keys.add(code);
      if (code === "KeyR") this.#once.reload = true;
      if (/^Digit[1-9]$/.test(code)) this.#weapon = code.at(-1) - 1;
    });
    addEventListener("keyup", ({ code }) => this.#keys.delete(code));
    addEventListener("blur", () => {
      this.#keys.clear();
      this.#held = false;
    });
    addEventListener("pointermove", ({ clientX: x, clientY: y }) => (this.#pointer = { x, y }));
    addEventListener("pointerup", () => (this.#held = false));
    canvas.addEventListener("pointerdown", ({ clientX: x, clientY: y }) => {
      this.#pointer = { x, y };
      this.#held = this.#once.trigger = true;
    });
    canvas.addEventListener("wheel", ({ deltaY }) => (this.#weapon += Math.sign(deltaY)), { passive: true });
    salvoButton.addEventListener("click", () => (this.#once.salvo = true));
  }

  // read returns the keyboard's and the mouse's part of a client.Controls.
  read(camera, weapons) {
    const down = (...codes) => Number(codes.some((code) => this.#keys.has(code)));
    const once = this.#once;
    this.#once = {};
    this.#weapon = weapons ? (this.#weapon + weapons) % weapons : 0;
    return {
      right: down("KeyD", "ArrowRight") - down("KeyA", "ArrowLeft"),
      down: down("KeyS", "ArrowDown") - down("KeyW", "ArrowUp"),
      target: camera.toWorld(this.#pointer.x, this.#pointer.y),
      crouch: Boolean(down("KeyC", "ShiftLeft", "ShiftRight")),
      weapon: this.#weapon,
      trigger: this.#held,
      ...once,
    };
  }
}
