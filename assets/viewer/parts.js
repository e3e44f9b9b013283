// Gets a scene's named parts (components/scene/payload.py), from the payload itself or from the server.
(() => {
  const viewer = (window.viewer ??= {});
  const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, int32: Int32Array, float32: Float32Array };
  const MOST_KEPT_BYTES = 2 ** 27;
  const byHash = new Map();

  viewer.fromBase64 = (text) => Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  viewer.toBase64 = (bytes) => bytes && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

  async function load({ inline, address }, key, name) {
    if (inline[key]) return inline[key].json ?? new ARRAYS[inline[key].type](viewer.fromBase64(inline[key].base64).buffer);
    if (!address) throw new Error("That is too large to be part of this file.");
    const response = await fetch(address.replace("PART", name));
    if (!response.ok) throw new Error(await response.text());
    const type = response.headers.get("X-Array-Type");
    return type ? new ARRAYS[type](await response.arrayBuffer()) : response.json();
  }

  function forgetOldest() {
    let bytes = 0;
    for (const [hash, { size }] of [...byHash].reverse()) if ((bytes += size ?? 0) > MOST_KEPT_BYTES) byHash.delete(hash);
  }

  // Gives a function from a part's name to its promise. `prefix` names a film's frame.
  viewer.partsOf = (payload, { hashes }, prefix = "") => {
    payload.loaded ??= new Map();
    return (name) => {
      const [store, key] = hashes[name] ? [byHash, hashes[name]] : [payload.loaded, prefix + name];
      const promise = store.get(key) ?? load(payload, key, prefix + name);
      store.delete(key);
      store.set(key, promise);
      promise.then((value) => ((promise.size = value.byteLength ?? 10000), forgetOldest()), () => store.delete(key));
      return promise;
    };
  };
})();
