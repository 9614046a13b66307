// The reader's progress, in localStorage. Version 1 is:
//   { version, lastChapter, chapters: { [url]: { position, questions, skills, sketches } } }
// Data with another version, or that is not valid, is left as it is until the reader clears it.

const STORAGE_KEY = "sampling-lab";
const STORAGE_VERSION = 1;
const UNAVAILABLE_MESSAGE =
  "This browser does not let the page store anything, so your answers last only until you leave it.";
const UNREADABLE_MESSAGE =
  "Your stored progress is damaged, or is from a newer edition. It has been left as it is, and " +
  "new answers are not stored. To start again, clear it on the Progress page.";
let unsavedProgress = null; // replaces localStorage while that cannot be used

function createProgress() {
  return { version: STORAGE_VERSION, lastChapter: null, chapters: {} };
}

function suspendStorage(message, progress = createProgress()) {
  document.querySelector(".storage-notice").textContent = message;
  return (unsavedProgress = progress);
}

function loadProgress() {
  if (unsavedProgress) return unsavedProgress;
  try {
    const progress = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? createProgress();
    const isValid = progress.version === STORAGE_VERSION && progress.chapters instanceof Object;
    return isValid ? progress : suspendStorage(UNREADABLE_MESSAGE);
  } catch (error) {
    return suspendStorage(error instanceof SyntaxError ? UNREADABLE_MESSAGE : UNAVAILABLE_MESSAGE);
  }
}

// Replace whatever is stored by `text`, or remove it if that is null. Returns the previous text.
function replaceStoredText(text) {
  try {
    const previousText = localStorage.getItem(STORAGE_KEY);
    if (text === null) localStorage.removeItem(STORAGE_KEY);
    else localStorage.setItem(STORAGE_KEY, text);
    suspendStorage("", null);
    return previousText;
  } catch {
    suspendStorage(UNAVAILABLE_MESSAGE, JSON.parse(text) ?? createProgress());
    return null;
  }
}

// Each update reads the store again, so that it keeps what another tab has written.
function updateProgress(update) {
  const progress = loadProgress();
  update(progress);
  if (!unsavedProgress) replaceStoredText(JSON.stringify(progress));
}

// A record belongs to the current chapter. `kind` is "questions", "skills" or "sketches".
function loadRecord(kind, name) {
  return loadProgress().chapters[document.body.dataset.chapter]?.[kind]?.[name] ?? {};
}

function saveRecord(kind, name, fields) {
  updateProgress(({ chapters }) => {
    const records = ((chapters[document.body.dataset.chapter] ??= {})[kind] ??= {});
    records[name] = { ...records[name], ...fields };
  });
}
