// Play, pause and scrub for a scene that has a film.
(() => {
  const viewer = (window.viewer ??= {});
  const REST_MS = 250;
  const MOST_SKIPPED = 3;
  const PATIENCE_MS = 400;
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

    // A live film is about to change from here on. It then plays, with `goOn`.
    hold() {
      this.stop();
      this.isHeld = true;
    }

    goOn(film) {
      const plays = this.playing || this.isHeld;
      Object.assign(this, { film, isHeld: false });
      return plays ? this.play() : this.seek(this.frame);
    }

    // Whether a batch of frames that is still being computed is the one on show, or the next.
    needs(part) {
      const ahead = part.split("/")[1] - this.frame;
      return this.bar.isConnected && ahead > -this.film?.batch && ahead <= this.film.batch;
    }

    announce(frame) {
      const text = this.film.captions[frame];
      if (this.caption.textContent !== text) this.slider.ariaValueText = this.caption.textContent = text;
      this.view.tell("moved");
    }

    // Frames that the slider passes during a drawing are skipped.
    async seek(frame) {
      this.slider.value = this.frame = frame;
      this.stop();
      if (this.isDrawing) return;
      this.isDrawing = true;
      let film;
      do await this.draw((frame = this.frame), (film = this.film));
      while (this.film && (frame !== this.frame || film !== this.film));
      this.isDrawing = false;
    }

    async play() {
      const run = (this.playing = {}), last = this.film.moments.length - 1;
      this.button.textContent = "Pause";
      clearTimeout(this.resting);
      if (this.frame === last) this.frame = -1;
      // It keeps time by skipping a few frames, and after a longer wait goes on from where it was.
      let due = performance.now();
      while (this.playing === run && this.frame < last && this.bar.isConnected && getComputedStyle(this.bar).visibility === "visible") {
        const { pace } = this.film, late = Math.floor((performance.now() - due) / pace), skipped = late > MOST_SKIPPED ? 0 : Math.max(late, 0);
        due = (late > MOST_SKIPPED ? performance.now() : due + skipped * pace) + pace;
        if (this.view.scene) await this.draw((this.slider.value = this.frame = Math.min(this.frame + 1 + skipped, last)));
        await pause(due - performance.now());
        if (this.frame === last && this.film?.loops && this.playing === run) this.frame = -1;
      }
      if (this.playing === run) this.stop();
    }

    stop() {
      this.playing = false;
      this.button.textContent = "Play";
      clearTimeout(this.resting);
      if (this.film && this.view.curves) this.view.tell("moved");
      if (this.film && !this.film.curves) this.resting = setTimeout(() => this.view.tell("rested", this.film.moments[this.frame]), REST_MS);
    }

    async draw(frame, film = this.film) {
      const waiting = setTimeout(() => film === this.film && this.caption.append(", loading…"), PATIENCE_MS);
      try {
        await this.view.showFrame(frame);
        if (film === this.film) this.announce(frame);
      } catch ({ message }) {
        if (film === this.film && frame === this.frame) this.stop(), (this.caption.textContent = message);
      }
      clearTimeout(waiting);
      await new Promise(requestAnimationFrame);
    }
  };
})();
