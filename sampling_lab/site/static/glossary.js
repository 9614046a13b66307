// Open a glossary term's definition beside its link. A modified click still follows the link.

const POPOVER_MARGIN_PIXELS = 8;

function initializeGlossary() {
  const getAbsoluteUrl = ({ dataset }) => new URL(dataset.url, location).href;
  const definitions = new Map(
    [...document.querySelectorAll(".definition")].map((element) => [
      getAbsoluteUrl(element),
      element,
    ]),
  );
  for (const link of document.querySelectorAll(".cell a[href]")) {
    const definition = definitions.get(link.href);
    if (!definition) continue;
    link.classList.add("term");
    link.ariaHasPopup = "dialog";
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      definition.showPopover({ source: link });
      positionPopover(definition, link.getBoundingClientRect());
      definition.focus({ preventScroll: true });
    };
  }
}

function positionPopover(popover, anchor) {
  const { offsetWidth, offsetHeight } = popover;
  const maxLeft = document.documentElement.clientWidth - offsetWidth - POPOVER_MARGIN_PIXELS;
  const fitsBelow = anchor.bottom + offsetHeight + POPOVER_MARGIN_PIXELS < innerHeight;
  const top = fitsBelow
    ? anchor.bottom + POPOVER_MARGIN_PIXELS
    : anchor.top - offsetHeight - POPOVER_MARGIN_PIXELS;
  popover.style.left = `${scrollX + Math.max(POPOVER_MARGIN_PIXELS, Math.min(anchor.left, maxLeft))}px`;
  popover.style.top = `${scrollY + top}px`;
}
