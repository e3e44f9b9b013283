// Gathers what the page is showing, and has the server make one HTML file of it.
(() => {
  const within = (root, selector) => [...root.querySelectorAll(selector)];
  const shown = (element) => element.offsetParent !== null;
  const words = (element) => element.textContent.trim();
  const TEXT = "p, li";

  function settings() {
    const fields = within(document, "main .mantine-InputWrapper-root").map((field) => {
      const input = field.querySelector("input:not([type=hidden])");
      const pills = within(field, ".mantine-Pill-label").map(words).join(", ");
      return [field.querySelector("label"), pills || input?.value || input?.placeholder];
    });
    const switches = within(document, "main .mantine-Switch-root").map((field) => [field, field.querySelector("input").checked ? "yes" : "no"]);
    const sliders = within(document, "main .slider").map((field) => [field.querySelector(".label"), field.querySelector("[role=slider]").ariaValueNow]);
    const named = [...fields, ...switches, ...sliders].filter(([label, value]) => label && value && !label.closest("[data-unreported], [hidden]"));
    return Object.fromEntries(named.map(([label, value]) => [words(label), value]));
  }

  function contents(card) {
    const facts = { title: words(card.querySelector("h2")), text: within(card, TEXT).filter(shown).map(words) };
    const plot = card.querySelector(".js-plotly-plot");
    const grid = card.querySelector(".table[id]");
    if (plot) {
      const figure = { data: plot.data, layout: plot.layout, frames: plot._transitionData?._frames };
      return { ...facts, figure, height: plot.clientHeight };
    }
    if (!grid) return facts;
    const table = window.dash_ag_grid.getApi(grid.id);
    const columns = table.getColumnDefs() || [];
    const rows = [];
    table.forEachNodeAfterFilterAndSort(({ data }) => rows.push(columns.map(({ field }) => data[field])));
    const total = Number(words(document.getElementById(`${grid.id}-count`)).match(/of ([\d,]+)/)?.[1].replaceAll(",", "") ?? rows.length);
    return { ...facts, columns: columns.map(({ headerName }) => headerName), rows, total };
  }

  // Plotly hangs its own working data on a figure, under names that start with an underscore.
  const plain = (name, value) => (name.startsWith("_") ? undefined : ArrayBuffer.isView(value) ? [...value] : value);

  function save(href, download) {
    Object.assign(document.createElement("a"), { href, download }).click();
  }

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.downloads = {
    fetch(address) {
      if (address) save(address, "");
    },

    async report() {
      const title = words(document.querySelector("main h1"));
      const page = {
        title,
        address: location.pathname + location.search,
        settings: settings(),
        notes: within(document, `.tools :is(${TEXT})`).filter((note) => shown(note) && !note.closest("[data-unreported]")).map(words),
        cards: within(document, "main .card").filter((card) => shown(card) && !card.querySelector(".card")).map(contents),
        code: within(document, "main .repeat pre").map(words),
      };
      const headers = { "Content-Type": "application/json" };
      const response = await fetch("/report", { method: "POST", headers, body: JSON.stringify(page, plain) });
      if (response.ok) save(URL.createObjectURL(await response.blob()), `eigenscope-${title.toLowerCase()}.html`);
      else window.showProblem("The report could not be made. The server's log has the details.");
    },
  };
})();
