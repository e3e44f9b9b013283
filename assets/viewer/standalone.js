// Starts a view in a report or a notebook (components/scene/standalone.py), where it brings its own choice of colours.
(() => {
  const viewer = (window.viewer ??= {});
  const links = new Map();
  viewer.loadDeck ??= () => Promise.resolve();

  function chooser(link, name, label, choices) {
    const options = choices.map(([value, text]) => new Option(text, value, false, value === link.look[name]));
    return viewer.make("select", { ariaLabel: label, title: label, onchange: ({ target }) => link.restyle({ [name]: target.value }) }, ...options);
  }

  viewer.mount = async (element, payload, { camera, morph, selected, hidden, path, frame: _, ...look }, name) => {
    const isFirst = !name || !links.has(name), link = isFirst ? new viewer.Link() : links.get(name), { columns } = payload.scene;
    const view = (element.view = new viewer.View(element, link, "node"));
    links.set(name, link);
    link.look = look;
    link.marks = { of: payload.scene.name, selected: selected && viewer.fromBase64(selected), hidden: hidden && viewer.fromBase64(hidden), path: path?.length ? path : undefined };
    if (isFirst && columns.length) {
      const scales = ["linear", "log", "rank"].map((scale) => [scale, scale]);
      view.controls.tools.prepend(chooser(link, "colour", "Colour by", columns.map(({ key, label }) => [key, label])), chooser(link, "colour_scale", "Scale", scales));
    }
    await view.show(payload);
    if (morph) await view.setMorph(morph);
    if (camera) view.setCamera(camera);
  };
})();
