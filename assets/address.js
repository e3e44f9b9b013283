// The address bar holds the view. It is written past Dash's router, which would rebuild the page's graphs.
(() => {
  const SETTLE_MS = 700;
  const here = () => location.pathname + location.search;
  let lastWrite = 0;
  let arrived = true;
  let routed = here();

  function markCurrentPage() {
    const pages = document.querySelector(`.top .pages:has([href="${CSS.escape(location.pathname)}"])`);
    for (const link of document.querySelectorAll(".top nav a")) {
      const isSection = link.parentElement !== pages && link.pathname === pages?.firstChild.pathname;
      link.ariaCurrent = isSection ? "true" : link.pathname === location.pathname ? "page" : null;
    }
  }

  // The router never saw the entries that we wrote, so it takes its last address for no change.
  function arrive() {
    if (here() === routed) window.dash_clientside.set_props("visit", { data: Date.now() });
    routed = here();
    arrived = true;
    markCurrentPage();
  }
  window.addEventListener("_dashprivate_pushstate", arrive);
  window.addEventListener("popstate", arrive);

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.address = {
    record(address) {
      if (!address || address.split("?")[0] !== location.pathname) return;
      // Arriving only fills in the address, and one drag of a slider is one step back.
      const replace = arrived || Date.now() - lastWrite < SETTLE_MS;
      if (address !== here()) history[replace ? "replaceState" : "pushState"]({}, "", address);
      lastWrite = arrived ? 0 : Date.now();
      arrived = false;
    },

    // As a click on a link does. It is first called with nothing, once the header is there.
    go(wanted) {
      if (!wanted) return markCurrentPage();
      history.pushState({}, "", wanted.address);
      window.dispatchEvent(new CustomEvent("_dashprivate_pushstate"));
      scrollTo(0, 0);
    },
  };
})();
