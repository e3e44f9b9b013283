// Gathers what is current on the page, and has the server make one HTML file of it.
(() => {
  const within = (root, selector) => [...root.querySelectorAll(selector)];
  const shown = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest("[data-unreported]");
  const words = (element) => element.textContent.trim();
  const sentences = (root) => within(root, "p, li").filter((line) => shown(line) && line.closest(".panel:enabled")).map(words);

  const currentJobs = () => within(document, "main .card .panel.current").filter(shown).flatMap((panel) => panel.dataset.jobs.split(" ")).filter(Boolean);

  // Which results are current depends on the page, the tab and every job, so it is simplest to look.
  setInterval(() => document.getElementById("report")?.toggleAttribute("disabled", !currentJobs().length), 250);

  async function contents(card) {
    const facts = { title: words(card.querySelector("h2")), text: sentences(card) };
    const [chart, grid, view] = [".chart", ".table[data-grid]", ".viewer"].map((kind) => card.querySelector(kind));
    if (view) return view.view?.scene ? { ...facts, ...window.viewer.request(view) } : null;
    if (chart) {
      const plot = await window.figures.draw(chart);
      return plot?.data.length ? { ...facts, figure: { data: plot.data, layout: plot.layout }, height: plot.clientHeight } : null;
    }
    if (!grid) return facts.text.length ? facts : null;
    const { columnDefs: columns = [], rowData = [] } = window.dash_component_api.getLayout(grid.dataset.grid).props;
    const rows = rowData.map((row) => columns.map(({ field }) => row[field]));
    const total = Number(document.getElementById(`${grid.dataset.grid}-count`).dataset.rows);
    return rows.length ? { ...facts, columns: columns.map(({ headerName }) => headerName), rows, total } : null;
  }

  // Plotly hangs its own working data on a figure, under names that start with an underscore.
  const plain = (name, value) => (name.startsWith("_") ? undefined : ArrayBuffer.isView(value) ? [...value] : value);

  window.saveFile = (href, download) => Object.assign(document.createElement("a"), { href, download }).click();
  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.downloads = {
    fetch(address) {
      if (address) window.saveFile(address, "");
    },

    async report() {
      while (document.querySelector("main :is(.chart[data-dash-is-loading=true], .viewer[aria-busy=true])")) await new Promise((resolve) => setTimeout(resolve, 100));
      const cards = within(document, "main .card").filter((card) => shown(card) && !card.querySelector(".card"));
      const page = {
        title: words(document.querySelector("main h1")),
        address: location.pathname + location.search,
        results: [...new Set(currentJobs())].map((job) => document.getElementById(job).dataset.key),
        notes: within(document, ".finding, .tools").flatMap(sentences),
        cards: (await Promise.all(cards.filter((card) => card.querySelector(".panel:enabled") || card.closest(".panel:enabled")).map(contents))).filter(Boolean),
        left_out: cards.filter((card) => card.querySelector(".panel:is(.stale, .awaited)")).map((card) => words(card.querySelector("h2"))),
        code: within(document, "main .panel.current .repeat pre").filter((code) => !code.closest("[hidden]")).map(words),
      };
      const headers = { "Content-Type": "application/json" };
      const response = await fetch("/report", { method: "POST", headers, body: JSON.stringify(page, plain) });
      if (!response.ok) return window.showProblem(await response.text());
      const file = await response.blob();
      const { title } = new DOMParser().parseFromString(await file.slice(0, 2000).text(), "text/html");
      window.saveFile(URL.createObjectURL(file), `${title}.html`);
    },
  };
})();
