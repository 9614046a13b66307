// Load the files that `write_data` in output.py writes.

const LOAD_TIMEOUT_MILLISECONDS = 10_000;
const MAX_CACHED_FILES = 120;
const dataCache = new Map(); // promises by URL, least recently used first

class LoadError extends Error {}

async function readData(url) {
  const script = createElement("script", { src: url });
  const { promise, resolve, reject } = Promise.withResolvers();
  const timer = setTimeout(reject, LOAD_TIMEOUT_MILLISECONDS);
  document.head.append(Object.assign(script, { onload: resolve, onerror: reject }));
  try {
    await promise;
    const bytes = Uint8Array.from(atob(script.payload), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return await new Response(stream).json();
  } catch (cause) {
    throw new LoadError(`Could not load ${url}`, { cause });
  } finally {
    clearTimeout(timer);
    script.remove();
  }
}

// Rejects with a LoadError. A failure is not cached, so the next call tries again.
function loadData(url) {
  let promise = dataCache.get(url);
  if (!promise) (promise = readData(url)).catch(() => dataCache.delete(url));
  dataCache.delete(url);
  dataCache.set(url, promise);
  if (dataCache.size > MAX_CACHED_FILES) dataCache.delete(dataCache.keys().next().value);
  return promise;
}

// Describe a LoadError in `notice`. Any other error is a bug, and is thrown again.
function reportLoadError(error, notice, subject, retry) {
  if (!(error instanceof LoadError)) throw error;
  const message = `${subject} could not be loaded. Check your connection. `;
  notice.replaceChildren(message, createButton("Try again", retry, "minor"));
}

// Load the data of the card `root` and pass it to `onLoad`, or offer to try again.
function loadCardData(root, subject, onLoad) {
  const notice = root.querySelector(".notice");
  notice.replaceChildren();
  loadData(root.dataset.url).then(onLoad, (error) =>
    reportLoadError(error, notice, subject, () => loadCardData(root, subject, onLoad)),
  );
}
