// Resolves with the time at which a network view, a chart with data or an example's image has been painted.
window.firstPicture = new Promise((resolve) => {
  const isOnScreen = (element) => element.checkVisibility() && element.getBoundingClientRect().top < innerHeight;
  const drawn = () => [
    ...[...document.querySelectorAll(".viewer")].filter(({ view }) => view?.isDrawn),
    ...[...document.querySelectorAll(".js-plotly-plot")].filter((plot) => plot._fullData?.length && plot.querySelector(".trace, .hm, .gl-container canvas")),
    ...[...document.querySelectorAll("img[src^='/examples/']")].filter((image) => image.naturalWidth),
  ];
  const watch = setInterval(() => {
    const picture = drawn().find(isOnScreen);
    if (!picture) return;
    clearInterval(watch);
    requestAnimationFrame(() =>
      setTimeout(() => {
        // Reading a pixel waits for the graphics process.
        const canvas = picture.querySelector("canvas"), gl = canvas?.getContext("webgl2") ?? canvas?.getContext("webgl");
        gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        resolve(performance.now());
      }),
    );
  }, 20);
});
