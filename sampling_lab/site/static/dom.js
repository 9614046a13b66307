// Create elements. A string child becomes a text node, and is never parsed as HTML.

function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function createButton(label, onclick, className = "") {
  return createElement("button", { type: "button", className, onclick }, label);
}

function formatCount(count, noun) {
  return `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;
}
