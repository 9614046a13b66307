// Connects an explorer or a card to the notebook around it.

const WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json";
const MIN_EXPLORER_WIDTH = 590; // pixels

// The snapshot is the output after the widget's. Unlike a display update from the kernel, writing
// it here also works after a page reload.
async function initialize({ model: script }) {
  const model = await getTargetModel(script);
  model.on("change:snapshot", () => {
    for (const { outputs } of model.widget_manager.context?.model?.cells ?? []) {
      for (let index = 1; index < outputs?.length; index++) {
        if (outputs.get(index - 1).data[WIDGET_MIME_TYPE]?.model_id !== model.get("owner_id")) continue;
        outputs.set(index, { output_type: "display_data", ...model.get("snapshot") });
      }
    }
  });
}

// On a tablet the file browser leaves too little width for a picture. Collapse it, once.
function collapseSidebar(container) {
  const tab = document.querySelector(".jp-SideBar.jp-mod-left .lm-mod-current");
  if (!tab || container.offsetWidth >= MIN_EXPLORER_WIDTH || document.body.dataset.slCollapsed) return;
  document.body.dataset.slCollapsed = "true";
  const { x, y } = tab.getBoundingClientRect();
  for (const type of ["pointerdown", "pointerup"]) {
    tab.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: x + 5, clientY: y + 5 }));
  }
}

// Keep keys typed in `container` from JupyterLab, except those that run, save or leave a cell.
function suppressShortcuts(container, signal) {
  container.tabIndex = -1; // a click anywhere inside takes the focus from the cell
  const markTarget = (event) => {
    if (!container.contains(event.target)) return;
    const isCommand = event.ctrlKey || event.metaKey;
    const runsCell = event.key === "Enter" && (event.shiftKey || isCommand);
    const isAllowed = runsCell || event.key === "Escape" || (isCommand && event.key === "s");
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !isAllowed);
  };
  addEventListener("keydown", markTarget, { capture: true, signal });
}

function labelSliders(container) {
  for (const slider of container.querySelectorAll(".widget-slider")) {
    const label = slider.querySelector(".widget-label").textContent;
    slider.querySelector(".noUi-handle")?.setAttribute("aria-label", label);
  }
}

// Scroll the picture into view when a control or a step's button is used.
function keepPictureVisible(container, signal) {
  const view = () => container.querySelector(".sl-view");
  const scrollToPicture = ({ type, target }) => {
    if (container.closest(".sl-slide")) return;
    // Scrolling between the press and the release would move a button from under the pointer.
    if (type === "focusin" && (container.matches(":active") || !target.closest(".sl-controls"))) {
      if (!target.matches(".noUi-handle")) return;
    }
    if (type === "click" && !target.closest("button, .noUi-base, input[type=checkbox]")) return;
    const row = target.closest(".sl-controls, .sl-steps");
    if (!row) return;
    const anchor = row.matches(".sl-steps") ? container.querySelector(".sl-controls") : row;
    for (const element of [view(), anchor]) element.scrollIntoView({ block: "nearest" });
  };
  for (const type of ["focusin", "click", "change"]) {
    container.addEventListener(type, scrollToPicture, { signal });
  }
}

// The notebook panel and cell that display the owner. Both are undefined outside JupyterLab.
async function findAncestors(model, element) {
  const owner = await model.widget_manager.get_model(model.get("owner_id"));
  const views = await Promise.all(Object.values(owner.views));
  await Promise.any(views.map((view) => view.displayed));
  let widget = (views.find((view) => view.el.contains(element)) ?? views.at(-1)).luminoWidget;
  const ancestors = [];
  while ((widget = widget?.parent)) ancestors.push(widget);
  return ["jp-NotebookPanel", "jp-Cell"].map((name) => ancestors.find((one) => one.hasClass(name)));
}

async function render({ model: script, el, signal }) {
  const model = await getTargetModel(script);
  el.classList.add("sl-live");
  const showWarning = () => {
    el.textContent = model.get("warning");
    el.role = el.textContent ? "alert" : null;
  };
  listen(model, "change:warning", showWarning, signal);
  showWarning();

  // The element is attached after this function returns. Its first resize signals that.
  const observer = new ResizeObserver(() => {
    if (!el.isConnected || !el.offsetWidth) return;
    observer.disconnect();
    const container = el.parentElement;
    suppressShortcuts(container, signal);
    if (!container.matches(".sl-explorer")) return;
    collapseSidebar(container);
    keepPictureVisible(container, signal);
    labelSliders(container);
    container.addEventListener("focusin", () => labelSliders(container), { signal });
  });
  observer.observe(el);
  findAncestors(model, el).then(([panel, cell]) => {
    if (!panel || signal.aborted) return;
    addPresentButton(panel); // from slides.js
    maintainVeil(model, panel.content, cell, signal); // from veil.js
  });
  return () => observer.disconnect();
}

export default { initialize, render };
