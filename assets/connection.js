// Says so when the server goes away. Dash itself would only write to the console.
(() => {
  window.showProblem = (message) => {
    const shown = { action: "show", id: message, message, color: "red", autoClose: 15000, withBorder: true };
    window.dash_clientside.set_props("messages", { sendNotifications: [{ ...shown, closeButtonProps: { "aria-label": "Close" } }] });
  };

  const plainFetch = window.fetch.bind(window);
  let banner;

  async function waitForServer() {
    banner = Object.assign(document.createElement("div"), { id: "connection", className: "connection", role: "alert" });
    banner.textContent = "The server has stopped answering. What you stored is safe, and unfinished work will need starting again.";
    document.body.append(banner);
    while (!(await plainFetch("/assets/icons/logo.svg", { cache: "no-store" }).catch(() => null))) {
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
    const reload = Object.assign(document.createElement("button"), { textContent: "Reload", onclick: () => location.reload() });
    banner.replaceChildren("The server was interrupted, and is back. What you stored is safe. ", reload);
  }

  window.fetch = (...request) =>
    plainFetch(...request).catch((error) => {
      // Leaving the page breaks off requests too, so wait to see whether the page is still here.
      if (error.name !== "AbortError") setTimeout(() => banner || waitForServer(), 500);
      throw error;
    });
})();
