// Writes what the user does to a flight into its events (analysis/motion/events.py), at the moment on show.
(() => {
  const playerOf = () => document.getElementById("flock-flight")?.view?.controls.player;
  const trigger = () => window.dash_clientside.callback_context.triggered[0];

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.flights = {
    // What was to happen later is dropped: from here it is another flight.
    act(_falcon, _change, _restart, picked, k, events) {
      const player = playerOf(), { prop_id: cause, value } = trigger();
      if (cause.includes("restart") && value) return player?.film && player.seek(0).then(() => player.play()), "";
      if (!player?.film || !value) return window.dash_clientside.no_update;
      let event = cause.includes("falcon") ? "falcon" : `k ${k}`;
      if (cause.includes("picked")) {
        // Each flock's birds are followed by its falcon.
        const { count, named } = player.view.scene, each = count / named.length, bits = window.viewer.fromBase64(picked.selected);
        const birds = new Set([...Array(count).keys()].filter((node) => window.viewer.hasBit(bits, node)).map((node) => (node + 1) % each));
        birds.delete(0);
        if (!birds.size) return window.dash_clientside.no_update;
        event = `startle ${[...birds]}`;
      }
      const now = player.film.moments[player.frame];
      const earlier = events.split(";").map((part) => part.trim()).filter((part) => parseFloat(part.replace(",", ".")) <= now);
      const written = [...new Set([...earlier, `${now} ${event}`])].join("; ");
      if (written !== events) player.hold();
      return written;
    },

    // What the server needs to keep the flight so far, or to film it.
    soFar() {
      const view = playerOf()?.view;
      if (!view?.scene || !trigger().value) return window.dash_clientside.no_update;
      view.controls.player.stop();
      return { frame: view.viewing.frame, camera: view.viewing.camera, at: Date.now() };
    },
  };
})();
