// Plays the film in a figure's `meta` (components/charts/film.py). No frame calls the server.
(() => {
  const FRAME_MS = 80;
  const REST_MS = 250;
  const plotOf = (id) => document.getElementById(id)?.querySelector(".js-plotly-plot");
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  // A redraw would snatch the camera or the lasso from the user's hand.
  let held = false;
  document.addEventListener("pointerdown", ({ target }) => (held = !!target.closest?.(".js-plotly-plot")), true);
  for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, () => setTimeout(() => (held = false), 100), true);

  function unpack(channel, frames) {
    const bytes = Uint8Array.from(atob(channel.data), (letter) => letter.charCodeAt(0));
    const codes = new { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[channel.bytes](bytes.buffer);
    const width = codes.length / frames;
    const gap = 256 ** channel.bytes - 1;
    const value = (code) => channel.choices?.[code] ?? (code === gap ? null : channel.low + code * channel.step);
    return { ...channel, at: (frame) => Array.from(codes.subarray(frame * width, (frame + 1) * width), value) };
  }

  // Each bird's tail, behind a heading that swings from east to north as its colour, a square root, goes from 0 to 1.
  function tails({ x, y }, turned, length) {
    const line = (places, along) => turned.flatMap((root, i) => [places[i], places[i] - length * along((root ** 2 * Math.PI) / 2), null]);
    return { x: line(x, Math.cos), y: line(y, Math.sin) };
  }

  class Player {
    constructor(bar) {
      Object.assign(this, { id: bar.dataset.plays, chart: bar.dataset.chart, bar, playing: false });
      [this.button, this.caption] = [bar.querySelector("button"), bar.querySelector("output")];
      // A native slider, because Dash would run its callbacks for each position of one of its own.
      this.slider = Object.assign(document.createElement("input"), { type: "range", min: 0, ariaLabel: bar.dataset.label });
      bar.querySelector(".track").append(this.slider);
      this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
      this.button.onclick = () => (this.playing ? this.stop() : this.play());
    }

    async load(film) {
      this.stop();
      this.film = null;
      this.awaited = film;
      while (plotOf(this.id)?._fullLayout?.meta?.film?.name !== film.name) {
        await pause(30);
        if (this.awaited !== film || !this.bar.isConnected) return;
      }
      this.film = film;
      this.channels = film.channels.map((channel) => unpack(channel, film.moments.length));
      this.slider.max = film.moments.length - 1;
      await this.seek(film.start);
      if (film.play && !matchMedia("(prefers-reduced-motion)").matches) this.play();
    }

    // Frames that the slider passes during a drawing are skipped.
    async seek(frame) {
      this.stop();
      this.slider.value = this.frame = frame;
      if (this.drawing) return;
      this.drawing = true;
      try {
        do await this.draw((frame = this.frame));
        while (frame !== this.frame);
      } finally {
        this.drawing = false;
      }
    }

    async play() {
      if (!this.film) return;
      const run = (this.playing = {});
      const last = this.film.moments.length - 1;
      this.button.textContent = "Pause";
      clearTimeout(this.resting);
      if (this.frame === last) this.frame = -1;
      while (this.playing === run && this.frame < last && this.bar.checkVisibility({ visibilityProperty: true })) {
        const due = pause(this.film.pace ?? FRAME_MS);
        if (!held) await this.draw((this.slider.value = ++this.frame));
        await due;
      }
      if (this.playing === run) this.stop();
    }

    stop() {
      this.playing = false;
      this.button.textContent = "Play";
      clearTimeout(this.resting);
      this.resting = setTimeout(() => {
        if (!this.film || !this.bar.isConnected) return;
        window.dash_clientside.set_props(`${this.id}-moment`, { data: this.film.moments[this.frame] });
      }, REST_MS);
    }

    async draw(frame) {
      const { film } = this;
      const plot = plotOf(this.id);
      if (!film || plot?._fullLayout?.meta?.film?.name !== film.name) return;
      const traces = plot.data.map(() => ({}));
      for (const channel of this.channels) traces[channel.trace][channel.attribute] = channel.at(frame);
      if (film.headings) {
        const { trace, of, length } = film.headings;
        traces[trace] = tails(plot._fullData.find(({ index }) => index === of), traces[of]["marker.color"], length);
      }
      const changes = Object.fromEntries(traces.flatMap(Object.keys).map((key) => [key, traces.map((trace) => trace[key])]));
      await Plotly.update(plot, changes, {});
      this.slider.ariaValueText = this.caption.textContent = film.captions[frame];
      await this.moveCursor();
      await new Promise(requestAnimationFrame);
    }

    async moveCursor() {
      const [chart, moment] = [plotOf(this.chart), this.film?.moments[this.frame]];
      if (moment === undefined || !chart?.layout?.shapes?.length) return;
      if (!chart.followsPlayer) chart.on("plotly_react", () => this.moveCursor());
      chart.followsPlayer = true;
      await Plotly.update(chart, {}, { "shapes[0].x0": moment, "shapes[0].x1": moment });
    }
  }

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.player = {
    load(figure, id) {
      const bar = document.querySelector(`[data-plays="${id}"]`);
      const film = figure?.layout?.meta?.film;
      // Zooming rewrites the figure too, with the same film.
      if (bar && film && film.name !== bar.player?.awaited?.name) (bar.player ??= new Player(bar)).load(film);
    },
  };
})();
