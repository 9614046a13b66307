async function render({ model: script, el, signal }) {
  const model = await getTargetModel(script);
  const renderButton = (label) =>
    `<button class="jupyter-widgets jupyter-button">${label}</button>`;
  el.classList.add("sl-files");
  el.innerHTML = `
    <input type="file" accept=".csv,.tsv,.txt,.dat,.xlsx" hidden>
    ${renderButton("Upload a file")}
    <textarea aria-label="Paste" rows="2" wrap="off"
      placeholder="Paste a table, or type&#10;counts such as 3 of 62"></textarea>
    ${renderButton("Use pasted")} ${renderButton("Use as counts")}
    <input type="text" aria-label="Path" placeholder="data/marks.csv">
    ${renderButton("Open path")} ${renderButton("Save figure")}`;
  const [fileInput, uploadButton, textArea, tableButton, countsButton, ...rest] = el.children;
  const [pathInput, openButton, saveButton] = rest;

  const sendBlob = async (kind, blob) => {
    const buffers = blob.size <= model.get("max_bytes") ? [await blob.arrayBuffer()] : [];
    model.send({ kind, name: blob.name ?? "", size: blob.size }, undefined, buffers);
  };
  uploadButton.onclick = () => fileInput.click();
  fileInput.onchange = async () => {
    if (fileInput.files.length) await sendBlob("upload", fileInput.files[0]);
    fileInput.value = ""; // so that a corrected file of the same name can be chosen
  };
  tableButton.onclick = () => sendBlob("paste", new Blob([textArea.value]));
  countsButton.onclick = () => sendBlob("counts", new Blob([textArea.value]));
  openButton.onclick = () => sendBlob("path", new Blob([pathInput.value]));
  textArea.onpaste = (event) => {
    // Laying out text over max_bytes would block the page.
    const blob = new Blob([event.clipboardData.getData("text")]);
    if (blob.size <= model.get("max_bytes")) return;
    event.preventDefault();
    sendBlob("paste", blob);
  };

  let isDownloadRequested = false; // another view of this widget must not download too
  saveButton.onclick = () => {
    isDownloadRequested = true;
    model.send({});
  };
  const downloadFigure = ({ name }, [png]) => {
    if (!isDownloadRequested) return;
    isDownloadRequested = false;
    const href = URL.createObjectURL(new Blob([png], { type: "image/png" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  };
  listen(model, "msg:custom", downloadFigure, signal);
}

export default { render };
