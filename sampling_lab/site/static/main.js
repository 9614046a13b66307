// The entry point. The files in this directory are concatenated into one classic script.

document.addEventListener("DOMContentLoaded", () => {
  const selectAll = (selector) => [...document.querySelectorAll(selector)];
  const pictures = new Map(selectAll(".picture").map((element) => [element, new Picture(element)]));
  const findPicture = (root) => pictures.get(root.querySelector(".picture"));
  for (const root of selectAll(".explorer")) new Explorer(root, findPicture(root));
  for (const root of selectAll(".sketch")) new Sketch(root, findPicture(root));
  selectAll(".question").forEach(initializeQuestion);
  selectAll(".practice").forEach((root) => new Practice(root));
  selectAll(".progress-list").forEach(initializeProgressPage);
  initializeContents();
  initializeGlossary();
  initializeSearch();
  initializeReadingPosition();
});
