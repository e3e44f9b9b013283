// A page gets 16 WebGL contexts, and the browser takes the oldest, live or not. What is removed must free its own.
(() => {
  const contexts = new Set();
  const getContext = HTMLCanvasElement.prototype.getContext;

  new MutationObserver(() => {
    for (const context of contexts) {
      if (context.canvas.isConnected) context.wasShown = true;
      else if (context.wasShown) {
        // Its owner would try to recover the context.
        context.canvas.addEventListener("webglcontextlost", (event) => event.stopImmediatePropagation(), true);
        context.getExtension("WEBGL_lose_context")?.loseContext();
        contexts.delete(context);
      }
    }
  }).observe(document.documentElement, { childList: true, subtree: true });

  HTMLCanvasElement.prototype.getContext = function (kind, ...settings) {
    const context = getContext.call(this, kind, ...settings);
    if (context && kind.includes("webgl")) contexts.add(Object.assign(context, { wasShown: context.wasShown || this.isConnected }));
    return context;
  };
})();
