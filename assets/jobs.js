// Shows a job's state, and hands its result on. A result that is ready at the start needs no further request.
window.dash_clientside = window.dash_clientside || {};
window.dash_clientside.jobs = {
  // The status that has just come, or false if it is about a job since replaced.
  latest(started, polled, request) {
    const isNew = window.dash_clientside.callback_context.triggered.some(({ prop_id }) => prop_id.endsWith("-started.data"));
    return isNew ? (started ?? {}) : polled?.key === request && polled;
  },

  show(started, polled, request, before, look, ticks) {
    const { jobs, no_update: nothing } = window.dash_clientside, status = jobs.latest(started, polled, request);
    if (!status) return Array(6).fill(nothing);
    const { state = "idle", message = "", fraction = null } = status;
    const percent = fraction === null ? 100 : Math.round(100 * fraction);
    // One more tick for each answer, so that a slow answer is never overtaken by the next question.
    const tickLimit = state === "waiting" || state === "running" ? ticks + 1 : 0;
    const done = { done: request, idle: "" }[state] ?? before;
    const words = fraction === null ? message : `${message}: ${percent}%`;
    // Writing an equal value would still start every callback that reads it.
    return [done === before ? nothing : done, look === `job ${state}` ? nothing : `job ${state}`, request ?? "", words, percent, tickLimit];
  },

  showEarly(started, polled, request, before, look) {
    const { jobs, no_update: nothing } = window.dash_clientside, status = jobs.latest(started, polled, request);
    if (!status) return Array(3).fill(nothing);
    const state = status.early ? "done" : (status.state ?? "idle");
    const done = { done: status.early || request, idle: "" }[state] ?? before;
    return [done === before ? nothing : done, look === state ? nothing : state, done ?? ""];
  },

  // Gives a class and `disabled` for each panel, from the classes of the jobs that it shows.
  markPanels(...jobs) {
    const some = (pattern) => jobs.some((job) => pattern.test(job));
    const look = some(/refused|failed|cancelled/) ? "stale" : some(/waiting|running/) ? "awaited" : some(/idle/) ? "empty" : "current";
    return window.dash_clientside.callback_context.outputs_list.map(({ property }) => (property === "disabled" ? look !== "current" : `panel ${look}`));
  },

  // Passes a result on once the main figures are drawn and the hand has paused, for the views that can wait.
  async afterPause(done, ...figuresThenBefore) {
    const before = figuresThenBefore.at(-1);
    if (!done || done === before) return window.dash_clientside.no_update;
    if (before) await new Promise((resolve) => setTimeout(() => requestAnimationFrame(() => setTimeout(resolve, 150)), 150));
    return done;
  },
};
