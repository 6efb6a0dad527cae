// Reads and writes the page's IndexedDB from outside, as `docs/formats.md` describes it.

/** The database's version, and each store's keys and values. Files are given as text. */
export function readDatabase(page) {
  return page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open("caap-workbench"));
    const contents = { version: database.version };
    const transaction = database.transaction(database.objectStoreNames);
    for (const name of database.objectStoreNames) {
      const store = transaction.objectStore(name);
      const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
      const text = (value) => (name === "files" ? new TextDecoder().decode(value) : value);
      contents[name] = Object.fromEntries(keys.map((key, index) => [key, text(values[index])]));
    }
    database.close();
    return contents;
  });
}

/** Puts `contents`, as `readDatabase` gives them, in place of the database. */
export function writeDatabase(page, contents) {
  return page.evaluate(async ({ version, ...stores }) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    await done(indexedDB.deleteDatabase("caap-workbench"));
    const request = indexedDB.open("caap-workbench", version);
    request.onupgradeneeded = () => {
      for (const [name, entries] of Object.entries(stores)) {
        const store = request.result.createObjectStore(name);
        for (const [key, text] of Object.entries(entries))
          store.put(name === "files" ? new TextEncoder().encode(text) : text, key);
      }
    };
    (await done(request)).close();
  }, contents);
}
