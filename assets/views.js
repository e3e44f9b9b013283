// Joins the network views (assets/viewer) to Dash. See components/widgets/network_view.py.
(() => {
  const viewer = (window.viewer ??= {});
  const views = new Set();
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const linkOf = (id) => (document.getElementById(id).link ??= new viewer.Link());
  let loading;

  // It is 5 MB, so only pages with a view load it.
  viewer.loadDeck = () =>
    (loading ??= new Promise((resolve, reject) => {
      const onerror = () => ((loading = null), reject(new Error("The viewer could not be loaded. Reload the page.")));
      document.head.append(viewer.make("script", { src: document.querySelector("[data-deck]").dataset.deck, onload: resolve, onerror }));
    }));

  new MutationObserver(() => {
    for (const view of views) if (!view.element.isConnected) views.delete(view), view.destroy();
  }).observe(document.documentElement, { childList: true, subtree: true });

  function moveCursor(chart, moment) {
    const plot = document.getElementById(chart)?.querySelector(".js-plotly-plot");
    if (!plot?.layout?.shapes?.length || moment === undefined) return;
    if (!("moment" in plot)) plot.on("plotly_react", () => moveCursor(chart, plot.moment));
    plot.moment = moment;
    if (plot.layout.shapes[0].x0 !== moment) Plotly.relayout(plot, { "shapes[0].x0": moment, "shapes[0].x1": moment });
  }

  document.addEventListener("viewer-picked", ({ target, detail }) => set(`${target.dataset.link}-picked`, { data: detail }));
  document.addEventListener("viewer-moved", ({ target, detail }) => moveCursor(target.dataset.chart, detail));
  document.addEventListener("viewer-rested", ({ target, detail }) => {
    if (!target.dataset.chart) return;
    moveCursor(target.dataset.chart, detail);
    set(`${target.id}-moment`, { data: detail });
  });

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
      if (!element.view) views.add((element.view = new viewer.View(element, linkOf(element.dataset.link), element.dataset.picks)));
      if (payload) element.closest(".card").hidden = !!payload.absent;
      const isShown = element.checkVisibility({ visibilityProperty: true });
      if (payload?.scene) element.view.show(payload);
      else if (payload) element.view.clear(payload.message ?? "");
      else if (isShown) viewer.loadDeck().catch(() => {});
    },

    restyle(id, look) {
      linkOf(id).restyle(look);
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
