// Gets a scene's named parts (components/scene/payload.py), from the payload itself or from the server.
(() => {
  const viewer = (window.viewer ??= {});
  const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, int32: Int32Array, float32: Float32Array };
  const MOST_KEPT_BYTES = 2 ** 27;
  const MOST_BATCHES = 6;
  const byHash = new Map();

  viewer.fromBase64 = (text) => Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  viewer.toBase64 = (bytes) => bytes && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

  const decoded = ({ json, type, base64 }) => json ?? new ARRAYS[type](viewer.fromBase64(base64).buffer);

  // The server answers 202 while it is still computing a live film's frames.
  async function load(payload, key, name) {
    if (payload.inline[key]) return decoded(payload.inline[key]);
    if (!payload.address) throw new Error("That is too large to be part of this file.");
    let response;
    do response = await fetch(payload.address.replace("PART", name));
    while (response.status === 202 && payload.awaits(name));
    if (response.status !== 200) throw new Error(await response.text());
    const type = response.headers.get("X-Array-Type");
    return type ? new ARRAYS[type](await response.arrayBuffer()) : response.json();
  }

  function forgetOldest() {
    let bytes = 0;
    for (const [hash, { size }] of [...byHash].reverse()) if ((bytes += size ?? 0) > MOST_KEPT_BYTES) byHash.delete(hash);
  }

  // The batch of a film's frames that has this one. Only the last few are kept.
  viewer.batchOf = (payload, frame) => {
    const first = frame - (frame % payload.scene.film.batch), batches = (payload.batches ??= new Map());
    const promise = batches.get(first) ?? load(payload, `frames/${first}`, `frames/${first}`);
    batches.delete(first);
    batches.set(first, promise);
    promise.catch(() => batches.delete(first));
    if (batches.size > MOST_BATCHES) batches.delete(batches.keys().next().value);
    return promise;
  };

  // Gives a function from a part's name to its promise. `prefix` names a film's frame, which came in `batch`.
  viewer.partsOf = (payload, { hashes }, prefix = "", batch = null) => {
    payload.loaded ??= new Map();
    return (name) => {
      const sent = batch?.inline[hashes[name]];
      if (sent) return Promise.resolve((sent.value ??= decoded(sent)));
      const [store, key] = hashes[name] ? [byHash, hashes[name]] : [payload.loaded, prefix + name];
      const promise = store.get(key) ?? load(payload, key, prefix + name);
      store.delete(key);
      store.set(key, promise);
      promise.then((value) => ((promise.size = value.byteLength ?? 10000), forgetOldest()), () => store.delete(key));
      return promise;
    };
  };
})();
