// Practice problems, from the variants that cards.py generates.
//
// A skill's record is { index, answers, outcome, streak, isSecure, selectedAt }. `answers` is keyed
// by the digest of a part, so an answer never attaches to a problem that has since been edited.

class Practice {
  #root;
  #menu;
  #data;

  constructor(root) {
    this.#root = root;
    this.#menu = root.querySelector("select");
    loadCardData(root, "The problems", (data) => this.#initialize(data));
  }

  #initialize(data) {
    this.#data = data;
    const times = [...this.#menu.options].map(
      ({ value }) => loadRecord("skills", value).selectedAt ?? 0,
    );
    this.#menu.selectedIndex = times.indexOf(Math.max(...times));
    this.#menu.onchange = () => {
      this.#save({ selectedAt: Date.now() });
      this.#showProblem();
    };
    this.#root.querySelector(".new-problem").onclick = () => {
      this.#save({ index: this.#record.index + 1, answers: {}, outcome: null });
      this.#showProblem();
    };
    this.#showProblem();
  }

  get #record() {
    return {
      index: 0,
      answers: {},
      outcome: null,
      streak: 0,
      ...loadRecord("skills", this.#menu.value),
    };
  }

  get #variant() {
    const variants = this.#data.problems[this.#menu.value];
    return variants[this.#record.index % variants.length];
  }

  #save(fields) {
    saveRecord("skills", this.#menu.value, fields);
  }

  // Only the first outcome of a variant counts.
  #saveOutcome(isSuccess) {
    if (this.#record.outcome !== null) return;
    const streak = isSuccess ? this.#record.streak + 1 : 0;
    this.#save({ outcome: isSuccess, streak, isSecure: streak >= this.#data.secureStreak });
    this.#showStreak();
  }

  #saveAnswer(part, answer) {
    const answers = { ...this.#record.answers, [part.digest]: answer };
    const isCorrect = (other) =>
      other.digest in answers && judgeAnswer(answers[other.digest], other).isCorrect;
    this.#save({ answers });
    if (!isCorrect(part)) this.#saveOutcome(false);
    else if (this.#variant.parts.every(isCorrect)) this.#saveOutcome(true);
  }

  #showStreak() {
    const { streak, isSecure } = this.#record;
    this.#root.querySelector(".streak").textContent = isSecure
      ? "✓ This skill is secure."
      : `Solved in a row at the first attempt: ${streak} of ${this.#data.secureStreak}.`;
  }

  #showProblem() {
    const { context, dataHtml, csv, parts } = this.#variant;
    const elements = [
      createElement("p", {}, context),
      createElement("div", { innerHTML: dataHtml }),
    ];
    if (csv) {
      const href = `data:text/csv;charset=utf-8,${encodeURIComponent(csv)}`;
      const link = createElement("a", { href, download: "practice.csv" }, "Download the data");
      elements.push(
        createElement("p", { className: "note" }, link, " to use a spreadsheet or Python."),
      );
    }
    const forms = parts.map((part) => this.#createPartForm(part));
    this.#root.querySelector(".problem").replaceChildren(...elements, ...forms);
    this.#showStreak();
  }

  #createPartForm(part) {
    const stored = this.#record.answers[part.digest];
    const hasOptions = part.options.length > 0;
    const labels = hasOptions
      ? part.options
      : part.kind === "interval"
        ? ["Lower limit", "Upper limit"]
        : ["Answer"];
    const inputs = labels.map((label, index) =>
      hasOptions
        ? createElement("input", {
            type: "radio",
            name: "option",
            value: label,
            checked: label === stored,
          })
        : createElement("input", {
            type: "text",
            size: 9,
            autocomplete: "off",
            value: stored?.[index] ?? "",
          }),
    );
    const fields = inputs.map((input, index) =>
      createElement(
        "label",
        { className: input.type },
        ...(hasOptions ? [input, labels[index]] : [labels[index], input]),
      ),
    );
    const feedback = createElement("p", { className: "feedback", role: "status" });
    const showFeedback = (answer) => {
      const { isCorrect, feedback: text } = judgeAnswer(answer, part);
      feedback.textContent = `${isCorrect ? "✓" : "○"} ${text}`;
    };
    const onsubmit = (event) => {
      event.preventDefault();
      try {
        const answer = hasOptions
          ? inputs.find(({ checked }) => checked)?.value
          : parseNumbers(
              inputs.map(({ value }) => value),
              part,
            );
        if (!answer) throw new AnswerFormatError("Choose an option first.");
        this.#saveAnswer(part, answer);
        showFeedback(answer);
      } catch (error) {
        if (!(error instanceof AnswerFormatError)) throw error;
        feedback.textContent = error.message;
      }
    };
    if (stored) showFeedback(stored);
    const summary = createElement(
      "summary",
      { onclick: () => this.#saveOutcome(false) },
      "Solution",
    );
    const solution = createElement("div", { innerHTML: part.solutionHtml });
    solution.querySelector("pre")?.setAttribute("tabindex", "0");
    const question = `${part.ask} ${hasOptions ? "" : part.format}`;
    const legend = createElement(
      "legend",
      {},
      createElement("strong", {}, `(${part.label}) `),
      question,
    );
    const fieldset = createElement(
      "fieldset",
      {},
      legend,
      ...fields,
      createElement("button", {}, "Check"),
    );
    return createElement(
      "form",
      { onsubmit },
      fieldset,
      feedback,
      createElement("details", {}, summary, solution),
    );
  }
}
