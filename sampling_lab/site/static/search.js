// Search the index that search.py builds. A section must match every word of the query.

const MAX_RESULT_COUNT = 30;
const EXCERPT_LENGTH = 170;
const PREFIX_WEIGHT = 0.5;

// Split as SQLite's unicode61 tokenizer does.
function splitWords(text) {
  return (
    text
      .toLowerCase()
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

// Return the score of each entry that has `word`. An unknown word is treated as a prefix.
function scoreWord(word, { words }) {
  if (Object.hasOwn(words, word)) return new Map(words[word]);
  const completions = Object.keys(words).filter((candidate) => candidate.startsWith(word));
  return new Map(
    completions
      .flatMap((key) => words[key])
      .map(([entry, score]) => [entry, PREFIX_WEIGHT * score]),
  );
}

function findEntries(queryWords, index) {
  const scores = queryWords.map((word) => scoreWord(word, index));
  const getScore = (entry) => scores.reduce((sum, wordScores) => sum + wordScores.get(entry), 0);
  const isExactTitle = (entry) => `${splitWords(index.entries[entry].title)}` === `${queryWords}`;
  return [...(scores[0]?.keys() ?? [])]
    .filter((entry) => scores.every((wordScores) => wordScores.has(entry)))
    .toSorted((a, b) => isExactTitle(b) - isExactTitle(a) || getScore(b) - getScore(a))
    .map((entry) => index.entries[entry]);
}

function createExcerpt(text, queryWords) {
  // A short word, such as "of", would otherwise be marked at the start of many longer ones.
  const alternatives = queryWords.map((word) => (word.length > 2 ? word : `${word}\\b`));
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${alternatives.join("|")})`, "iu");
  const start = text.lastIndexOf(" ", text.search(pattern) - EXCERPT_LENGTH / 3) + 1;
  const end = start + EXCERPT_LENGTH;
  const excerpt = `${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  const parts = excerpt
    .split(pattern)
    .map((part, index) => (index % 2 ? createElement("mark", {}, part) : part));
  return createElement("p", {}, ...parts);
}

function initializeSearch() {
  const dialog = document.getElementById("search");
  const [input, status, list] = ["input", "p", "ol"].map((tag) => dialog.querySelector(tag));
  const showResults = async () => {
    let index;
    try {
      index = await loadData(dialog.dataset.url);
    } catch (error) {
      return reportLoadError(error, status, "The search index", showResults);
    }
    const queryWords = splitWords(input.value);
    const entries = findEntries(queryWords, index);
    const overflow =
      entries.length > MAX_RESULT_COUNT ? `, of which the best ${MAX_RESULT_COUNT} follow` : "";
    status.textContent = queryWords.length
      ? `${formatCount(entries.length, "section")} found${overflow}.`
      : "";
    const items = entries.slice(0, MAX_RESULT_COUNT).map(({ url, title, chapter, text }) => {
      const link = createElement("a", { href: url, onclick: () => dialog.close() }, title);
      return createElement(
        "li",
        {},
        link,
        createElement("small", {}, chapter),
        createExcerpt(text, queryWords),
      );
    });
    list.replaceChildren(...items);
  };
  const openDialog = () => {
    dialog.showModal();
    input.select();
    showResults();
  };
  input.oninput = showResults;
  dialog.querySelector("button").onclick = () => dialog.close();
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    list.querySelector("a")?.click();
  };
  document.querySelector(".search-button").onclick = openDialog;
}
