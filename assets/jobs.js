// Shows a job's state, and hands its result on. A result that is ready at the start needs no further request.
window.dash_clientside = window.dash_clientside || {};
window.dash_clientside.jobs = {
  show(started, polled, request, ticks) {
    const { callback_context: context, no_update: nothing } = window.dash_clientside;
    const status = context.triggered.some(({ prop_id }) => prop_id.endsWith("-started.data")) ? started : polled;
    if (status === polled && polled?.key !== request?.key) return Array(5).fill(nothing); // about a job since replaced
    const { state = "idle", message = "", fraction = null } = status || {};
    const percent = fraction === null ? 100 : Math.round(100 * fraction);
    // One more tick for each answer, so that a slow answer is never overtaken by the next question.
    const tickLimit = state === "waiting" || state === "running" ? ticks + 1 : 0;
    return [state === "done" ? request : nothing, `job ${state}`, fraction === null ? message : `${message}: ${percent}%`, percent, tickLimit];
  },

  // Passes a result on once the main figures are drawn and the hand has paused, for the views that can wait.
  async afterPause(done, ...figuresThenBefore) {
    const before = figuresThenBefore.at(-1);
    if (!done || JSON.stringify(done) === JSON.stringify(before)) return window.dash_clientside.no_update;
    if (before) await new Promise((resolve) => setTimeout(() => requestAnimationFrame(() => setTimeout(resolve, 150)), 150));
    return done;
  },
};
