// Streams files to the server. Reading them into the page, as dcc.Upload does, fails at a few hundred MB.
(() => {
  const zoneOf = (event) => event.target.closest?.(".dropzone");

  function send(method, url, body, onProgress) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open(method, url);
      if (typeof body === "string") request.setRequestHeader("Content-Type", "application/json");
      request.upload.onprogress = onProgress;
      request.onload = () => (request.status === 200 ? resolve() : reject(new Error(request.responseText)));
      request.onerror = () => reject(new Error("The upload broke off. Is the server running, and is this a file?"));
      request.send(body);
    });
  }

  async function upload(zone, files) {
    if (!files.length || zone.disabled) return;
    const key = Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
    const status = zone.querySelector(".sending");
    const total = files.reduce((sum, file) => sum + file.size, 0) || 1;
    let sent = 0;
    zone.disabled = true;
    try {
      await send("POST", "/uploads/check", JSON.stringify(files.map((file) => [file.name, file.size])));
      for (const file of files) {
        await send("PUT", `/uploads/${key}?name=${encodeURIComponent(file.name)}`, file, ({ loaded }) => {
          status.textContent = `Sending ${Math.round((100 * (sent + loaded)) / total)}%`;
        });
        sent += file.size;
      }
      await send("POST", `/uploads/${key}?kind=${zone.dataset.kind}`);
      window.dash_clientside.set_props(`${zone.id}-dropped`, { data: key });
    } catch ({ message }) {
      window.showProblem(message);
    } finally {
      status.textContent = "";
      zone.disabled = false;
    }
  }

  document.addEventListener("click", (event) => {
    const zone = zoneOf(event);
    if (!zone) return;
    document.getElementById("file-chooser")?.remove();
    const chooser = Object.assign(document.createElement("input"), { id: "file-chooser", type: "file", multiple: true, hidden: true });
    chooser.onchange = () => upload(zone, [...chooser.files]);
    document.body.appendChild(chooser).click();
  });
  document.addEventListener("dragover", (event) => {
    event.preventDefault(); // or a drop that misses the box would leave the page
    zoneOf(event)?.classList.add("over");
  });
  document.addEventListener("dragleave", (event) => zoneOf(event)?.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    const zone = zoneOf(event);
    zone?.classList.remove("over");
    if (zone) upload(zone, [...event.dataTransfer.files]);
  });
})();
