// When a table is built, how its cells look, and which way it is sorted.
window.dashAgGridFunctions = {
  number(value) {
    if (typeof value !== "number") return value ?? "–";
    const size = Math.abs(value);
    if (Number.isInteger(value)) return String(value); // it may be a year or a code
    if (size >= 1000) return value.toLocaleString("en", { maximumFractionDigits: 0 });
    return size < 0.001 ? value.toExponential(2) : value.toPrecision(4);
  },
  swatch: (colour) => ({ "--swatch": colour }),
};

window.tables = {
  build(place) {
    if (!place.isBuilt) window.dash_clientside.set_props(`${place.dataset.grid}-built`, { opened: (place.isBuilt = true) });
  },

  // Not before it has rows, or it would hold up the pictures beside it.
  buildIfSeen(place) {
    if (place?.isOnScreen && document.getElementById(`${place.dataset.grid}-count`).dataset.rows) setTimeout(this.build, 0, place);
  },
};
window.watchScreen(".table[data-grid]", { seen: (place) => window.tables.buildIfSeen(place) });
new MutationObserver((changes) => {
  for (const { target } of changes) window.tables.buildIfSeen(target.closest(".card")?.querySelector(".table[data-grid]"));
}).observe(document.documentElement, { attributeFilter: ["data-rows"], subtree: true });

window.dash_clientside = window.dash_clientside || {};
window.dash_clientside.tables = {
  sortOrder(columns, before) {
    const sorted = (columns || []).find((column) => column.sort);
    const order = sorted ? [sorted.colId, sorted.sort] : null;
    return String(order) === String(before ?? null) ? window.dash_clientside.no_update : order;
  },
};
