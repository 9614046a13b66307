// Connects a script to the ipywidgets model that it displays. See script.py.

// `layout` is an ipywidgets model, whose `widget_manager` is public. anywidget's is provisional.
function getTargetModel(script) {
  return script.get("layout").widget_manager.get_model(script.get("target_id"));
}

// Call `callback` for these `events` of `model`, until `signal` aborts.
function listen(model, events, callback, signal) {
  if (signal.aborted) return;
  model.on(events, callback);
  signal.addEventListener("abort", () => model.off(events, callback));
}
