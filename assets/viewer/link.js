// What linked views share: the selection, what is hidden, and what the nodes are coloured and sized by.
(() => {
  const viewer = (window.viewer ??= {});

  viewer.Link = class {
    views = new Set();
    look = {};
    // `of` is the name of the scenes that these marks are for.
    marks = {};

    marksFor(scene) {
      const own = this.marks.of === scene.name ? this.marks : {};
      const selected = own.selected ?? (scene.selected && viewer.fromBase64(scene.selected));
      return { ...own, selected, path: own.path ?? scene.path, crosshair: this.look.crosshair ?? scene.crosshair };
    }

    restyle(look) {
      Object.assign(this.look, look);
      return Promise.all([...this.views].map((view) => view.refresh()));
    }

    // With `fly`, each view moves to the selection. One that flew there goes back once nothing is selected.
    async mark(of, changes, fly = false) {
      this.marks = { ...(this.marks.of === of ? this.marks : {}), of, ...changes };
      if (!this.marks.selected?.some(Boolean)) this.marks.selected = null;
      await this.restyle({});
      for (const view of this.views) {
        if (fly && this.marks.selected) view.flyTo();
        else if (view.hasFlown && !this.marks.selected) view.moveTo(view.space.cameras[0]);
      }
    }

    // `point` is the one node that was clicked, if there was one.
    select(view, selected, point = null, fly = false) {
      const event = { of: view.scene.name, selected: viewer.toBase64(selected), point, at: (this.latest = Math.random()) };
      const painted = this.mark(event.of, { selected, path: undefined }, fly);
      // The page hears of it once it is painted, as its own work would hold the drawing up.
      painted.then(() => requestAnimationFrame(() => setTimeout(() => view.tell("picked", event))));
    }

    // Hides the selection or, to isolate it, all the rest.
    hide(view, isolate) {
      const { selected, hidden } = this.marksFor(view.scene);
      if (!selected) return;
      this.mark(view.scene.name, { hidden: selected.map((bits, place) => (isolate ? ~bits : bits) | (hidden?.[place] ?? 0)) });
      if (!isolate) this.select(view, null);
    }
  };
})();
