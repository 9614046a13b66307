// The progress page: a summary of each chapter, and buttons that clear it.

function summarizeChapter({ url, questions, skills }, record = {}) {
  const createLink = (anchor, text) => createElement("a", { href: `${url}#${anchor}` }, text);
  const getFirstAnswer = ({ name }) => record.questions?.[name]?.first;
  const allQuestions = JSON.parse(questions);
  const answered = allQuestions.filter(getFirstAnswer);
  const missed = answered.filter(
    (question) => !question.correct.includes(getFirstAnswer(question)),
  );
  const skillNames = Object.keys(JSON.parse(skills));
  const secureCount = skillNames.filter((name) => record.skills?.[name]?.isSecure).length;
  const sentences = [];
  if (allQuestions.length) {
    const firstAttempts = answered.length
      ? `, ${answered.length - missed.length} right at first`
      : "";
    sentences.push(
      `${answered.length} of ${formatCount(allQuestions.length, "question")} answered${firstAttempts}. `,
    );
  }
  if (skillNames.length)
    sentences.push(`${secureCount} of ${formatCount(skillNames.length, "skill")} secure. `);
  if (record.position) sentences.push(createLink(RESUME_ANCHOR, "Continue reading"));
  const items = missed.map(({ name, ask }) =>
    createElement("li", {}, "Look again: ", createLink(`question-${name}`, ask)),
  );
  return [
    createElement("p", {}, ...sentences),
    ...(items.length ? [createElement("ul", {}, ...items)] : []),
  ];
}

function initializeProgressPage(list) {
  const [clearAllButton, undoButton, status] = document.querySelector(".progress-actions").children;
  let undoText;
  const render = (message = "", canUndo = false) => {
    const { chapters } = loadProgress();
    for (const item of list.children) {
      const record = chapters[item.dataset.url];
      item.querySelector(".summary").replaceChildren(...summarizeChapter(item.dataset, record));
      item.querySelector("button").hidden = !record;
    }
    status.textContent = message;
    undoButton.hidden = !canUndo;
    if (canUndo) undoButton.focus({ preventScroll: true });
  };
  for (const item of list.children) {
    item.querySelector("button").onclick = () => {
      undoText = JSON.stringify(loadProgress());
      updateProgress(({ chapters }) => delete chapters[item.dataset.url]);
      render(`Cleared ${item.querySelector("a").textContent}.`, true);
    };
  }
  clearAllButton.onclick = () => {
    undoText = replaceStoredText(null) ?? undoText ?? null; // a second click keeps the first's data
    render("Cleared everything.", true);
  };
  undoButton.onclick = () => {
    replaceStoredText(undoText);
    render("Restored.");
  };
  addEventListener("pageshow", () => render());
}
