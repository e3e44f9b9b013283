// Draws each chart's figure once it is on screen, reports clicks in it, and downloads it. See components/widgets/cards.py.
(() => {
  const TITLE_PIXELS = 22;
  const CONFIG = {
    displaylogo: false,
    showSendToCloud: false,
    typesetMath: false,
    modeBarButtonsToRemove: ["toImage", "autoScale2d", "zoomIn2d", "zoomOut2d", "select2d", "lasso2d"],
  };
  window.PlotlyConfig = { MathJaxConfig: "local" };

  const isPending = (chart) => chart.dataset.figure !== chart.drawn || !fits(chart);

  function fits(chart) {
    const picture = chart.plot?.querySelector("svg"), isNear = (name, size) => !size || Math.abs(picture.getAttribute(name) - size) <= 1;
    return !picture || (isNear("width", chart.clientWidth) && isNear("height", chart.clientHeight));
  }

  async function paint(chart) {
    if (!isPending(chart)) return;
    if (!window.Plotly && JSON.parse(chart.dataset.figure).data) await window.loadScript("plotly");
    const text = chart.dataset.figure, { data, layout, message } = JSON.parse(text);
    chart.drawn = null;
    if (!data) {
      if (chart.plot) Plotly.purge(chart.plot);
      chart.plot = null;
      chart.replaceChildren(Object.assign(document.createElement("p"), { textContent: message }));
    } else {
      const isNew = !chart.plot;
      if (isNew) chart.replaceChildren((chart.plot = document.createElement("div")));
      // Plotly keeps the margins and ranges that it chose for another size, so that plots stay shrunk.
      else if (!fits(chart)) await Plotly.react(chart.plot, [], {}, CONFIG).then(() => Plotly.relayout(chart.plot, { autosize: true }));
      await Plotly.react(chart.plot, data, { ...layout, autosize: true }, CONFIG);
      if (isNew) chart.plot.on("plotly_click", ({ points: [point] }) => pick(chart, point));
    }
    chart.drawn = text;
  }

  function pick({ id, dataset: { picks } }, { customdata: point = null, curveNumber: trace, x, y }) {
    if (picks === "place" || (picks === "point" && point !== null)) window.dash_clientside.set_props(`${id}-picked`, { data: { point, trace, x, y, at: Date.now() } });
  }

  // Brings a chart up to date, on screen or not, and gives its plot if it has one.
  function draw(chart) {
    chart.drawing = Promise.resolve(chart.drawing).then(() => paint(chart)).catch(({ message }) => window.showProblem(message));
    return chart.drawing.then(() => chart.plot);
  }

  // Loading Plotly takes a second, in which nothing else is drawn. So the network views go first.
  function drawIfSeen(chart) {
    if (!chart.isOnScreen || !chart.isConnected) return;
    const views = [...document.querySelectorAll(".viewer")].filter((view) => view.isOnScreen);
    if (!window.Plotly && views.some((view) => view.ariaBusy === "true" || (view.view?.scene && !view.view.isDrawn && view.view.deck))) {
      clearTimeout(chart.awaitsViews);
      chart.awaitsViews = setTimeout(drawIfSeen, 100, chart);
    } else if (isPending(chart)) draw(chart);
    else if (!views.length) window.loadScript("plotly").catch(() => {});
  }

  const resizing = new ResizeObserver((entries) => entries.forEach(({ target }) => drawIfSeen(target)));

  window.watchScreen(".chart", {
    seen(chart) {
      resizing.observe(chart);
      drawIfSeen(chart);
    },
    removed(chart) {
      resizing.unobserve(chart);
      if (chart.plot) chart.drawing.then(() => Plotly.purge(chart.plot));
    },
  });
  new MutationObserver((changes) => changes.forEach(({ target }) => target.matches(".chart") && drawIfSeen(target))).observe(document.documentElement, {
    attributeFilter: ["data-figure"],
    subtree: true,
  });
  addEventListener("beforeprint", () => document.querySelectorAll(".chart").forEach(draw));
  window.figures = { draw, isPending };

  document.addEventListener("click", async ({ target }) => {
    const { chart: id, format } = target.dataset || {};
    const plot = id && format && (await draw(document.getElementById(id)));
    if (!plot) return;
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
