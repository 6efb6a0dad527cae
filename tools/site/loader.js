// Unpacks the WebAssembly that is embedded in the page, and starts it. Nothing is fetched.

/**
 * @param {string} packed The module, gzipped and in base64.
 * @param {(options: { module_or_path: ArrayBuffer }) => Promise<unknown>} start wasm-bindgen's entry point.
 * @returns {Promise<void>}
 */
export async function load(packed, start) {
  const loading = document.getElementById("loading");
  try {
    const binary = atob(packed);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < binary.length; index++) {
      bytes[index] = binary.charCodeAt(index);
    }
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    await start({ module_or_path: await new Response(stream).arrayBuffer() });
    loading?.remove();
  } catch (error) {
    loading?.replaceChildren(
      `CAAP Workbench could not start (${error}). Use a current browser with WebAssembly switched on.`,
    );
  }
}
