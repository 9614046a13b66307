// Read and write an explorer's sliders, menus and checkboxes, by the index of a selectable stop.

function getControlPosition(control) {
  if (control.type === "checkbox") return Number(control.checked);
  return control.type === "range" ? control.valueAsNumber : control.selectedIndex;
}

// A button can select a stop that the slider lacks. The handle is then near, and the label exact.
// A stop with no label hides the control.
function showStop(control, { stops, selectable }, stop) {
  control.closest("label").hidden = !stops[stop];
  const position = Math.max(
    0,
    selectable.findLastIndex((candidate) => candidate <= stop),
  );
  if (control.type === "checkbox") control.checked = Boolean(position);
  else if (control.type !== "range") control.selectedIndex = position;
  else {
    control.value = position;
    control.setAttribute("aria-valuetext", stops[stop]);
    control.closest("label").querySelector("b").textContent = stops[stop];
  }
}
