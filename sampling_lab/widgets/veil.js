// Hides the outputs that would reveal the answer to an unanswered prediction.
//
// On screen they are blurred. In the saved notebook they are collapsed, which needs no script or
// style sheet, and so also works without a kernel and in an untrusted notebook.

// JupyterLab labels a collapsed cell with the first line of its first output, if that has text.
const BLANK_OUTPUT = { output_type: "display_data", data: { "text/html": " \n" }, metadata: {} };
const TEXT_MIME_TYPES = /^text\/|svg|stdout|stderr/;

function hideFirstLine({ outputs, executionState }) {
  if (!outputs.length || executionState === "running") return;
  const { data } = outputs.get(0);
  const isBlank = String(data["text/html"]).startsWith(BLANK_OUTPUT.data["text/html"]);
  if (isBlank || !Object.keys(data).some((type) => TEXT_MIME_TYPES.test(type))) return;
  outputs.fromJSON([BLANK_OUTPUT, ...outputs.toJSON()]);
}

// A cell has one `sl-veil-` class for each prediction that covers it.
function setVeiled(cell, className, isVeiled) {
  cell.toggleClass(className, isVeiled);
  const isCollapsed = cell.node.className.includes("sl-veil-");
  const metadata = cell.model.getMetadata("jupyter") ?? {};
  if (isCollapsed) {
    cell.syncCollapse = false; // the metadata then changes the file, and not the display
    hideFirstLine(cell.model);
  }
  if (Boolean(metadata.outputs_hidden) !== isCollapsed) {
    cell.model.setMetadata("jupyter", { ...metadata, outputs_hidden: isCollapsed });
  }
  cell.syncCollapse = !isCollapsed;
}

// Keep the `covers` cells after `cell` veiled, until `signal` aborts.
function maintainVeil(model, notebook, cell, signal) {
  const className = `sl-veil-${model.get("owner_id")}`;
  let veiledCells = [];
  let timer;
  const updateVeil = () => {
    if (notebook.isDisposed || !notebook.model) return;
    const start = notebook.widgets.indexOf(cell) + 1;
    const count = signal.aborted || !start ? 0 : model.get("covers");
    const coveredCells = notebook.widgets
      .slice(start, start + count)
      .filter((later) => later.outputArea && !later.model.sharedModel.source.includes("predict("));
    for (const later of new Set([...veiledCells, ...coveredCells])) {
      if (!later.isDisposed) setVeiled(later, className, coveredCells.includes(later));
    }
    veiledCells = coveredCells;
  };
  // The document must not be changed from inside one of its own signals.
  const scheduleUpdate = () => {
    clearTimeout(timer);
    if (model.get("covers")) timer = setTimeout(updateVeil);
  };
  const { contentChanged } = notebook.model;
  contentChanged.connect(scheduleUpdate);
  listen(model, "change:covers", updateVeil, signal);
  signal.addEventListener("abort", () => {
    contentChanged.disconnect(scheduleUpdate);
    setTimeout(updateVeil);
  });
  updateVeil();
}
