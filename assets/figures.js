// Picking and zooming in figures, and downloading them.
(() => {
  const CLICK_PIXELS = 4;
  const REACH_PIXELS = 12;
  const TITLE_PIXELS = 22;
  const plotOf = (id) => document.getElementById(id).querySelector(".js-plotly-plot");
  const times = (vector, matrix) => [0, 1, 2, 3].map((i) => vector.reduce((sum, part, j) => sum + matrix[4 * j + i] * part, 0));

  // Four rows that take (x, y, z, 1) to homogeneous screen coordinates, which run from -1 to 1.
  function projection(scene) {
    const { model, view, projection: lens } = scene.glplot.cameraParams;
    const scales = [...scene.dataScale, 1];
    return scales.map((scale, axis) => [model, view, lens].reduce(times, scales.map((_, i) => (i === axis ? scale : 0))));
  }

  // After a resize, a scene saves its camera into a layout that Plotly has dropped, and the next turn snaps back.
  for (const gesture of ["pointerdown", "wheel"]) {
    document.addEventListener(gesture, ({ target }) => {
      const layout = target.closest?.(".js-plotly-plot")?._fullLayout;
      if (layout?.scene?._scene) layout.scene._scene.fullLayout = layout;
    }, true);
  }

  // Plotly's own 3D click is missed between slow frames, and fires when a turn starts on a point.
  let pressed;
  document.addEventListener("pointerdown", (event) => (pressed = event), true);
  document.addEventListener("pointerup", ({ clientX, clientY, target, button }) => {
    const graph = target.closest?.(".pickable");
    if (!graph || button || target.closest(".modebar, .legend")) return;
    if (Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) > CLICK_PIXELS) return;
    const plot = plotOf(graph.id);
    let nearest = { pixels: REACH_PIXELS };
    for (const trace of plot._fullData.filter((trace) => trace.type === "scatter3d" && trace.visible === true && trace.customdata)) {
      const scene = plot._fullLayout[trace.scene]._scene;
      const box = scene.glplot.canvas.getBoundingClientRect();
      const matrix = projection(scene).flat();
      trace.customdata.forEach((point, place) => {
        const [x, y, , w] = times([trace.x[place], trace.y[place], trace.z[place], 1], matrix);
        const pixels = Math.hypot(box.x + (box.width * (1 + x / w)) / 2 - clientX, box.y + (box.height * (1 - y / w)) / 2 - clientY);
        if (w > 0 && pixels < nearest.pixels) nearest = { pixels, point };
      });
    }
    if ("point" in nearest) window.dash_clientside.set_props(`${graph.id}-picked`, { data: { point: nearest.point, at: Date.now() } });
  }, true);

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.figures = {
    // A lasso becomes its outline, so that the server can select the nodes that a sample left out too.
    pick(click, selection) {
      const { callback_context: context, no_update: nothing } = window.dash_clientside;
      const [id, event] = context.triggered[0].prop_id.split(".");
      const plot = plotOf(id);
      if (event === "clickData") {
        const point = click?.points[0];
        const trace = point && plot._fullData[point.curveNumber];
        if (!trace?.customdata || trace.type === "scatter3d") return nothing;
        const placeOn = (axis) => (typeof point[axis] === "string" ? trace[axis].indexOf(point[axis]) : point[axis]);
        const value = trace.type === "heatmap" ? trace.customdata[placeOn("y")][placeOn("x")] : trace.customdata[point.pointNumber];
        // Dash reports a click only if it differs from the last.
        setTimeout(() => window.dash_clientside.set_props(id, { clickData: null }));
        return value === undefined || value === null ? nothing : { point: value, at: Date.now() };
      }
      const { lassoPoints: lasso, range: box } = selection || {};
      if (!lasso && !box) return nothing;
      const [xs, ys] = lasso
        ? [lasso.x, lasso.y]
        : [[box.x[0], box.x[1], box.x[1], box.x[0]], [box.y[0], box.y[0], box.y[1], box.y[1]]];
      // The server draws the selection, so Plotly's own outline and dimming go.
      setTimeout(() => Plotly.update(plot, { selectedpoints: null }, { selections: [] }));
      return { polygon: xs.map((x, corner) => [x, ys[corner]]), at: Date.now() };
    },

    // The part of a sampled drawing that is on screen, or null while all of it is.
    visiblePart(_, id, before) {
      const layout = plotOf(id)?._fullLayout;
      const scene = layout?.scene?._scene;
      let matrix = null;
      if (layout?.meta?.sampled && scene) {
        const { eye, center } = scene.getCamera();
        if (Math.hypot(eye.x - center.x, eye.y - center.y, eye.z - center.z) < 1.8) matrix = projection(scene);
      } else if (layout?.meta?.sampled && !layout.xaxis.autorange) {
        const [[x0, x1], [y0, y1]] = [layout.xaxis.range, layout.yaxis.range];
        matrix = [[2 / (x1 - x0), 0, 0, 0], [0, 2 / (y1 - y0), 0, 0], [(x0 + x1) / (x0 - x1), (y0 + y1) / (y0 - y1), 0, 1]];
      }
      const part = matrix && { view: layout.uirevision, matrix };
      return JSON.stringify(part) === JSON.stringify(before ?? null) ? window.dash_clientside.no_update : part;
    },
  };

  document.addEventListener("click", async ({ target }) => {
    const { figure: id, format } = target.dataset || {};
    if (!id) return;
    const plot = plotOf(id);
    const name = plot.layout.meta?.title ?? id;
    const text = name.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("$", "&#36;").replaceAll("%", "&#37;");
    const title = { text, font: { size: Math.min(11, (1.7 * plot.clientWidth) / name.length) }, x: 0.01, y: 1, yanchor: "top", pad: { t: 6 } };
    const margin = { ...plot.layout.margin, t: plot._fullLayout._size.t + TITLE_PIXELS };
    const layout = { ...plot.layout, title, margin, paper_bgcolor: "white", font: { color: "#1d2129" } };
    const size = { width: plot.clientWidth, height: plot.clientHeight + TITLE_PIXELS, scale: format === "png" ? 3 : 1 };
    const href = await Plotly.toImage({ data: plot.data, layout }, { format, ...size });
    window.saveFile(href, `${name.slice(0, 150)}.${format}`);
  });
})();
