// Joins the network views (assets/viewer) to Dash. See components/widgets/network_view.py.
(() => {
  const viewer = (window.viewer ??= {});
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const linkOf = (id) => (document.getElementById(id).link ??= new viewer.Link());
  const CURVES_MS = 700;

  viewer.loadDeck = () => window.loadScript("deck");
  window.watchScreen(".viewer", { seen: () => viewer.loadDeck().catch(() => {}), removed: ({ view }) => view?.destroy() });

  // The chart may be drawn after the view, or be drawn again.
  function moveCursor({ dataset: { chart }, view }) {
    const plot = chart && document.getElementById(chart)?.querySelector(".js-plotly-plot"), { film, frame } = view.controls.player;
    if (!chart || !film || !view.element.isConnected) return;
    if (film.curves ? !plot?.data?.length : !plot?.layout?.shapes?.length) return clearTimeout(view.awaitsChart), (view.awaitsChart = setTimeout(moveCursor, 200, view.element));
    if (!plot.followsFilm) plot.on("plotly_react", () => moveCursor(view.element));
    plot.followsFilm = true;
    const moment = film.moments[frame];
    if (film.curves) drawCurves(plot, view, moment);
    else if (plot.layout.shapes[0].x0 !== moment) Plotly.relayout(plot, { "shapes[0].x0": moment, "shapes[0].x1": moment });
  }

  // A live film's curves end at the moment on show. Plotly is too slow to follow every frame.
  function drawCurves(plot, { curves, controls: { player } }, moment) {
    if (curves?.y.length !== plot.data.length || (player.playing && performance.now() < plot.drawnAt + CURVES_MS)) return;
    const x = curves.x.filter((time) => time <= moment);
    plot.drawnAt = performance.now();
    Plotly.restyle(plot, { x: [x], y: curves.y.map((line) => line.slice(0, x.length)) });
  }

  document.addEventListener("viewer-picked", ({ target, detail }) => set(`${target.dataset.link}-picked`, { data: detail }));
  document.addEventListener("viewer-moved", ({ target }) => moveCursor(target));
  document.addEventListener("viewer-rested", ({ target, detail }) => target.dataset.chart && set(`${target.id}-moment`, { data: detail }));

  // What the server needs to draw a view again, for a file or a report.
  viewer.request = ({ id, view }) => {
    const { clientWidth: width, clientHeight: height } = view.controls.stage;
    return { view: id, of: view.payload.of, viewing: view.viewing, width, height };
  };

  document.addEventListener("click", ({ target }) => {
    const { view: id, format } = target.dataset ?? {};
    if (id && document.getElementById(id).view?.scene) set("figure-asked", { data: { ...viewer.request(document.getElementById(id)), format, at: Date.now() } });
  });

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.views = {
    show(payload, id) {
      const element = document.getElementById(id);
      if (!element) return;
      if (!element.view) element.view = new viewer.View(element, linkOf(element.dataset.link), element.dataset.picks);
      if (payload) element.closest(".card").hidden = !!payload.absent;
      if (payload?.scene) element.view.show(payload);
      else if (payload) element.view.clear(payload.message ?? "");
    },

    restyle(id, look) {
      linkOf(id).restyle(look);
      return window.dash_clientside.no_update;
    },

    // The server's word on the selection, unless the user has picked again since.
    mark(marks, id) {
      const link = linkOf(id);
      if (!marks || (link.latest && marks.answers !== link.latest)) return;
      const flies = marks.flight && marks.flight !== link.flight;
      link.flight = marks.flight;
      link.mark(marks.of, { selected: marks.selected && viewer.fromBase64(marks.selected), path: marks.path }, flies);
    },

    // A row of the table of nodes, or of communities.
    selectRow(row, id, isGroup) {
      const { view } = document.getElementById(id), wanted = Number(row?.rowId);
      if (!view?.scene || Number.isNaN(wanted)) return;
      const selected = viewer.bitsWhere(view.scene.count, (node) => (isGroup ? view.arrays.groups[node] : node) === wanted);
      view.link.select(view, selected, isGroup ? null : wanted, true);
    },
  };
})();
