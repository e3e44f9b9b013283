// A page gets 16 WebGL contexts, and the browser takes the oldest, live or not. Removed graphs must free theirs.
(() => {
  const contexts = new Set();
  const getContext = HTMLCanvasElement.prototype.getContext;

  function freeRemoved() {
    for (const context of contexts) {
      if (context.canvas.isConnected) context.wasShown = true;
      else if (context.wasShown) {
        // Plotly would try to recover the context.
        context.canvas.addEventListener("webglcontextlost", (event) => event.stopImmediatePropagation(), true);
        context.getExtension("WEBGL_lose_context")?.loseContext();
        contexts.delete(context);
      }
    }
  }

  HTMLCanvasElement.prototype.getContext = function (kind, ...settings) {
    if (!kind.includes("webgl")) return getContext.call(this, kind, ...settings);
    freeRemoved();
    const context = getContext.call(this, kind, ...settings);
    if (context) {
      contexts.add(context);
      setTimeout(() => (context.wasShown ||= this.isConnected));
    }
    return context;
  };
})();
