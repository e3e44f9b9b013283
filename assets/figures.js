// Picking in figures, downloading them, and giving their WebGL contexts back.
(() => {
  const plotOf = (id) => document.getElementById(id).querySelector(".js-plotly-plot");

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.figures = {
    // A lasso becomes its outline, so that the server can select the nodes that a sample left out too.
    pick(click, selection) {
      const { callback_context: context, no_update: nothing } = window.dash_clientside;
      const [id, event] = context.triggered[0].prop_id.split(".");
      const plot = plotOf(id);
      if (event === "clickData") {
        const point = click?.points[0];
        const value = point && plot._fullData[point.curveNumber].customdata?.[point.pointNumber];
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
  };

  document.addEventListener("click", async ({ target }) => {
    const { figure: id, format } = target.dataset || {};
    if (!id) return;
    const plot = plotOf(id);
    const layout = { ...plot.layout, paper_bgcolor: "white", font: { color: "#1d2129" } };
    const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 3 : 1 };
    const href = await Plotly.toImage({ data: plot.data, layout }, { format, ...size });
    Object.assign(document.createElement("a"), { href, download: `${id}.${format}` }).click();
  });

  // A page gets 16 contexts, and the browser takes the oldest, live or not. Removed graphs must free theirs.
  const contexts = new Set();
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, ...settings) {
    const isNew = kind.includes("webgl");
    for (const old of isNew ? contexts : []) {
      if (old.canvas.isConnected) old.wasShown = true;
      else if (old.wasShown) {
        old.canvas.addEventListener("webglcontextlost", (event) => event.stopImmediatePropagation(), true);
        old.getExtension("WEBGL_lose_context")?.loseContext();
        contexts.delete(old);
      }
    }
    const context = getContext.call(this, kind, ...settings);
    if (isNew && context) {
      contexts.add(context);
      setTimeout(() => (context.wasShown ||= this.isConnected));
    }
    return context;
  };
})();
