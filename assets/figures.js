// Clicks in Plotly's figures, and downloading them.
(() => {
  const TITLE_PIXELS = 22;
  const plotOf = (id) => document.getElementById(id).querySelector(".js-plotly-plot");

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.figures = {
    pick(click) {
      const { callback_context: context, no_update: nothing } = window.dash_clientside;
      const [id] = context.triggered[0].prop_id.split(".");
      const point = click?.points[0].customdata;
      // Dash reports a click only if it differs from the last.
      if (click) setTimeout(() => window.dash_clientside.set_props(id, { clickData: null }));
      return point === undefined || point === null ? nothing : { point, at: Date.now() };
    },
  };

  document.addEventListener("click", async ({ target }) => {
    const { figure: id, format } = target.dataset || {};
    if (!id) return;
    const plot = plotOf(id);
    const name = plot.layout.meta?.title ?? id;
    const text = name.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("$", "&#36;").replaceAll("%", "&#37;");
    const title = { text, font: { size: Math.min(11, (1.7 * plot.clientWidth) / name.length) }, x: 0.01, y: 1, yanchor: "top", pad: { t: 6 } };
    // A legend above the plot widens the margin by itself.
    const above = Math.max(plot.layout.margin?.t ?? 8, plot.querySelector(".legend")?.getBoundingClientRect().height + 8 || 0);
    const layout = { ...plot.layout, title, margin: { ...plot.layout.margin, t: above + TITLE_PIXELS }, paper_bgcolor: "white", font: { color: "#1d2129" } };
    const size = { width: plot.clientWidth, height: plot.clientHeight + TITLE_PIXELS, scale: format === "png" ? 3 : 1 };
    const href = await Plotly.toImage({ data: plot.data, layout }, { format, ...size });
    window.saveFile(href, `${name.slice(0, 150)}.${format}`);
  });
})();
