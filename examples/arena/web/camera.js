const metresInView = 44;

// A Camera follows the player, and stops short of showing much beyond the level.
export class Camera {
  x = 0;
  y = 0;
  scale = 1; // CSS pixels to a metre

  constructor(canvas) {
    this.canvas = canvas;
  }

  follow(target, { lo, hi }) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.scale = Math.max(width, height) / metresInView;
    const within = (value, from, to, pixels) => {
      const reach = pixels / 2 / this.scale - 2;
      return to - from < 2 * reach ? (from + to) / 2 : Math.min(Math.max(value, from + reach), to - reach);
    };
    this.x = within(target.X, lo.X, hi.X, width) - width / 2 / this.scale;
    this.y = within(target.Y, lo.Y, hi.Y, height) - height / 2 / this.scale;
  }

  // toWorld takes a place in the window.
  toWorld(x, y) {
    return { X: this.x + x / this.scale, Y: this.y + (y - this.canvas.offsetTop) / this.scale };
  }

  // begin clears the canvas and returns a context that draws in metres.
  begin(background) {
    const { canvas } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const ctx = canvas.getContext("2d", { alpha: false });
    ctx.resetTransform();
    ctx.fillStyle = background;
    ctx.fillRect(0, 0, width, height);
    const k = this.scale * devicePixelRatio;
    ctx.setTransform(k, 0, 0, k, -this.x * k, -this.y * k);
    ctx.lineCap = ctx.lineJoin = "round";
    return ctx;
  }
}
