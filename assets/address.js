// The address bar holds the view. It is written past Dash's router, which would rebuild the page's graphs.
(() => {
  const SETTLE_MS = 700;
  let lastWrite = 0;
  let arrived = true;

  window.addEventListener("_dashprivate_pushstate", () => (arrived = true));
  window.addEventListener("popstate", () => {
    arrived = true;
    // The router never saw the entries that we wrote, so it may think that nothing has changed.
    window.dash_clientside.set_props("visit", { data: Date.now() });
  });

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.address = {
    record(address) {
      if (!address || address.split("?")[0] !== location.pathname) return;
      // Arriving only fills in the address, and one drag of a slider is one step back.
      const replace = arrived || Date.now() - lastWrite < SETTLE_MS;
      if (address !== location.pathname + location.search) {
        history[replace ? "replaceState" : "pushState"]({}, "", address);
      }
      lastWrite = arrived ? 0 : Date.now();
      arrived = false;
    },

    markCurrentPage(path) {
      for (const link of document.querySelectorAll(".top nav a")) {
        if (link.pathname === path) link.setAttribute("aria-current", "page");
        else link.removeAttribute("aria-current");
      }
    },
  };
})();
