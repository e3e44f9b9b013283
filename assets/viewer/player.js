// Play, pause and scrub for a scene that has a film.
(() => {
  const viewer = (window.viewer ??= {});
  const REST_MS = 250;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  viewer.Player = class {
    constructor(view) {
      const { make } = viewer;
      this.view = view;
      this.button = make("button", { type: "button", onclick: () => (this.playing ? this.stop() : this.play()) });
      this.slider = make("input", { type: "range", min: 0, ariaLabel: "Frame", oninput: () => this.seek(this.slider.valueAsNumber) });
      this.caption = make("output", { ariaLive: "off" });
      this.bar = make("div", { className: "film-bar" }, this.button, this.slider, this.caption);
    }

    // The scene itself shows the film's opening frame.
    load(film) {
      Object.assign(this, { film, frame: film?.start });
      this.bar.hidden = !film;
      this.stop();
      if (!film) return;
      this.slider.max = film.moments.length - 1;
      this.announce((this.slider.value = film.start));
    }

    announce(frame) {
      this.slider.ariaValueText = this.caption.textContent = this.film.captions[frame];
      this.view.tell("moved");
    }

    // Frames that the slider passes during a drawing are skipped.
    async seek(frame) {
      this.slider.value = this.frame = frame;
      this.stop();
      if (this.isDrawing) return;
      this.isDrawing = true;
      do await this.draw((frame = this.frame));
      while (frame !== this.frame && this.film);
      this.isDrawing = false;
    }

    async play() {
      const run = (this.playing = {}), last = this.film.moments.length - 1;
      this.button.textContent = "Pause";
      clearTimeout(this.resting);
      if (this.frame === last) this.frame = -1;
      while (this.playing === run && this.frame < last && this.bar.isConnected && getComputedStyle(this.bar).visibility === "visible") {
        await Promise.all([pause(this.film.pace), this.view.scene && this.draw((this.slider.value = ++this.frame))]);
      }
      if (this.playing === run) this.stop();
    }

    stop() {
      this.playing = false;
      this.button.textContent = "Play";
      clearTimeout(this.resting);
      if (this.film) this.resting = setTimeout(() => this.view.tell("rested", this.film.moments[this.frame]), REST_MS);
    }

    async draw(frame) {
      const { film } = this;
      try {
        await this.view.showFrame(frame);
        if (film === this.film) this.announce(frame);
      } catch ({ message }) {
        this.stop();
        this.caption.textContent = message;
      }
      await new Promise(requestAnimationFrame);
    }
  };
})();
