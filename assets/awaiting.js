// Libraries, charts and tables are slow to set up, so each waits until something on screen needs it.
(() => {
  const loading = {};

  // The page's <main> has the address of each library, as data-NAME.
  window.loadScript = (name) =>
    (loading[name] ??= new Promise((resolve, reject) => {
      const onerror = () => (delete loading[name], reject(new Error("A part of the page could not be loaded. Reload it.")));
      const src = document.querySelector("main").dataset[name];
      document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror }));
    }));

  // Keeps `isOnScreen` on each element that matches, and calls `seen` whenever that becomes true.
  window.watchScreen = (selector, { seen, removed }) => {
    const known = new Set();
    // A closed tab is clipped to nothing, which only a threshold above 0 tells from being in view.
    const screen = new IntersectionObserver(
      (entries) => {
        for (const { target, intersectionRatio } of entries) target.isOnScreen = intersectionRatio > 0;
        setTimeout(() => entries.forEach(({ target }) => target.isOnScreen && seen(target)));
      },
      { threshold: 0.001 },
    );
    new MutationObserver(() => {
      for (const element of known) if (!element.isConnected) known.delete(element), screen.unobserve(element), removed?.(element);
      for (const element of document.querySelectorAll(selector)) if (!known.has(element)) known.add(element), screen.observe(element);
    }).observe(document.documentElement, { childList: true, subtree: true });
  };
})();
