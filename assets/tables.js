// How table cells look, and which way a table is sorted.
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

window.dash_clientside = window.dash_clientside || {};
window.dash_clientside.tables = {
  sortOrder(columns, before) {
    const sorted = (columns || []).find((column) => column.sort);
    const order = sorted ? [sorted.colId, sorted.sort] : null;
    return String(order) === String(before ?? null) ? window.dash_clientside.no_update : order;
  },
};
