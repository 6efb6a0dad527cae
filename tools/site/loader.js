// Unpacks the WebAssembly that is embedded in the page, and starts it. Nothing is fetched.

/** @typedef {(options: { module_or_path: Uint8Array }) => Promise<unknown>} Start wasm-bindgen's entry point. */

/**
 * @param {string} text
 * @returns {Uint8Array<ArrayBuffer>}
 */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) {
    bytes[index] = binary.charCodeAt(index);
  }
  return bytes;
}

/**
 * @param {string} packed The page's module, packed, in base64.
 * @param {Start} start
 * @param {string} unpacker The module that unpacks it, gzipped and in base64.
 * @param {Start & { unpack: (packed: Uint8Array) => Uint8Array | undefined }} startUnpacker
 * @returns {Promise<void>}
 */
export async function load(packed, start, unpacker, startUnpacker) {
  const loading = document.getElementById("loading");
  try {
    if (typeof WebAssembly !== "object") throw new Error("WebAssembly is switched off");
    const unzipped = new Blob([fromBase64(unpacker)]).stream().pipeThrough(new DecompressionStream("gzip"));
    await startUnpacker({ module_or_path: new Uint8Array(await new Response(unzipped).arrayBuffer()) });
    const bytes = startUnpacker.unpack(fromBase64(packed));
    if (!bytes) throw new Error("this file is damaged, so download it again");
    await start({ module_or_path: bytes });
    loading?.remove();
  } catch (error) {
    loading?.setAttribute("role", "alert");
    loading?.replaceChildren(
      `CAAP Workbench could not start: ${error instanceof Error ? error.message : error}. ` +
        "It needs a current browser with WebAssembly allowed, which lockdown and enhanced-security " +
        "modes forbid. Allow it for this page, try another browser, or use the caap command.",
    );
  }
}
