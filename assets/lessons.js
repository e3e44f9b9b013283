// Lessons follow the arrow keys, and the page keys that a presenter's remote sends.
document.addEventListener("keydown", (event) => {
  if (!document.getElementById("learn") || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && !event.target.closest("[role=application], #learn-picks")) return window.dash_clientside.set_props("learn-present", { checked: false });
  const usesArrows = event.target.closest("[role=slider], [role=application], input:not([type=checkbox])");
  const move = { PageUp: "back", PageDown: "next", ...(usesArrows ? {} : { ArrowLeft: "back", ArrowRight: "next" }) }[event.key];
  if (!move) return;
  event.preventDefault();
  document.getElementById(`learn-${move}`).click();
});
