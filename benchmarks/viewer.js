// Times the network views in the page, and then Plotly.react on the same points, colours and edges.
window.timing = (() => {
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const finish = (canvas) => {
    const gl = canvas.getContext("webgl2") ?? canvas.getContext("webgl");
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  };
  const viewsOf = (ids) => ids.map((id) => document.getElementById(id).view);

  // Resolves once a drawing of something other than the present nodes has been finished.
  const redrawn = (view, before = view.painted) =>
    new Promise((resolve) => {
      view.element.addEventListener("viewer-drawn", function check() {
        if (view.painted === before || view.animations.size) return;
        view.element.removeEventListener("viewer-drawn", check);
        finish(view.controls.canvas);
        resolve(performance.now());
      });
    });

  // Plotly at its quickest: typed arrays, a numeric colour scale, no hover text, and squares for a crowd.
  function figureOf({ scene, nodes, arrays, edges, space }) {
    const place = (points, stride) => Object.fromEntries([..."xyz".slice(0, space.flat ? 2 : 3)].map((name, axis) => [name, stride(points, axis)]));
    const type = space.flat ? "scattergl" : "scatter3d", isCrowd = scene.count > 5000;
    const color = Float32Array.from(arrays.codes, (code, node) => (nodes.shapes[4 * node + 1] ? 0 : code));
    const marker = { color, size: isCrowd ? 1 : 4, symbol: isCrowd ? "square" : "circle" };
    const data = [{ type, mode: "markers", marker, ...place(nodes.positions, (points, axis) => points.filter((_, i) => i % 3 === axis)) }];
    const gapped = (points, axis) => Float32Array.from({ length: points.length / 2 }, (_, i) => (i % 3 === 2 ? NaN : points[6 * Math.floor(i / 3) + 3 * (i % 3) + axis]));
    if (edges) data.push({ type, mode: "lines", line: { width: 1 }, hoverinfo: "skip", ...place(edges.lines.positions, gapped) });
    return { data, layout: { showlegend: false, uirevision: 1, margin: { l: 0, r: 0, t: 0, b: 0 } } };
  }

  async function plotlyAlone(views, before, after) {
    const plots = views.map(({ lens }, place) => {
      const style = `position: fixed; z-index: 999; top: 0; left: ${place * lens.width}px; width: ${lens.width}px; height: ${lens.height}px`;
      return document.body.appendChild(Object.assign(document.createElement("div"), { style }));
    });
    const draw = async (figures) => {
      await Promise.all(plots.map((plot, place) => Plotly.react(plot, figures[place])));
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      for (const plot of plots) finish(plot.querySelector("canvas"));
    };
    await draw(before);
    await pause(1500);
    const start = performance.now();
    await draw(after);
    const ms = performance.now() - start;
    for (const plot of plots) Plotly.purge(plot), plot.remove();
    await pause(1000);
    return ms;
  }

  async function compared(ids, act) {
    const views = viewsOf(ids), before = views.map(figureOf), painted = views.map((view) => redrawn(view));
    const start = performance.now();
    act(...views);
    const end = Math.max(...(await Promise.all(painted)));
    await pause(2500);
    return { ours: end - start, plotly: await plotlyAlone(views, before, views.map(figureOf)) };
  }

  return {
    setControl: (ids, control, value) => compared(ids, () => window.dash_clientside.set_props(control, { value })),

    clickLegend: (ids, place) => compared(ids, (view) => view.controls.legend.querySelectorAll("button")[place].click()),

    // Every array is counted in full, also one that another view had already fetched.
    async received(id) {
      const [view] = viewsOf([id]), { scene, payload } = view;
      if (scene.other_space) await view.setMorph(0);
      const fetched = await Promise.all([...Object.keys(scene.hashes), ...(scene.other_space ? ["other"] : [])].map(view.part));
      const bytes = fetched.reduce((sum, part) => sum + (part.byteLength ?? 0), JSON.stringify(payload).length);
      return [scene.count, view.painted.shapes.filter((size, i) => i % 4 === 0 && size).length, bytes];
    },

    // New positions and colours that are already in the browser, as they are when Plotly.react is called.
    newData(ids, seed) {
      const [view] = viewsOf(ids), { scene, part } = view.wanted, { points, groups } = view.arrays;
      const fresh = { points: points.map((value, i) => value * (i % 3 ? 1 : -1) * (1 - seed / 100)), "codes/own": groups.map((code) => code && 1 + ((code + seed) % 9)) };
      return compared(ids, () => {
        view.wanted = { scene: { ...scene }, part: (name) => fresh[name] ?? part(name) };
        view.refresh();
      });
    },
  };
})();
