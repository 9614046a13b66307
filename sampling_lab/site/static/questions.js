// Multiple-choice questions, and the veils over the outputs that would reveal their answers.

function initializeQuestion(root) {
  const { name } = root.dataset;
  const options = [...root.querySelectorAll("[data-texts]")];
  const clearButton = root.querySelector(".minor");
  const showAnswer = () => {
    const { answer } = loadRecord("questions", name);
    const selected = options.find(({ dataset }) => JSON.parse(dataset.texts).includes(answer));
    for (const option of options) {
      option.ariaPressed = String(option === selected);
      option.disabled = Boolean(selected) && option !== selected;
    }
    root.querySelector(".feedback").innerHTML = selected?.dataset.feedback ?? "";
    clearButton.hidden = !selected;
    updateVeils();
  };
  for (const option of options) {
    option.onclick = () => {
      const answer = option.textContent;
      saveRecord("questions", name, {
        first: loadRecord("questions", name).first ?? answer,
        answer,
      });
      showAnswer();
    };
  }
  clearButton.onclick = () => {
    saveRecord("questions", name, { answer: null });
    showAnswer();
    options[0].focus();
  };
  showAnswer();
}

function updateVeils() {
  for (const veil of document.querySelectorAll("[data-veiled-by]:not(:has(.question))")) {
    const names = veil.dataset.veiledBy.split(" ");
    const unanswered = names.find((name) => !loadRecord("questions", name).answer);
    veil.querySelector(".veil-link")?.remove();
    veil.firstElementChild.inert = Boolean(unanswered);
    if (!unanswered) continue;
    const properties = { className: "veil-link", href: `#question-${unanswered}` };
    veil.append(createElement("a", properties, "Answer the prediction above to see this."));
  }
}
