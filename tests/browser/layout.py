"""Measure the current slide."""

MIN_FONT_PIXELS = 19  # of prose, on a screen 720 high
MEASURE_SLIDE = """async (slide) => {
    const findAll = (selector) =>
        [...slide.querySelectorAll(selector)].filter((el) => el.checkVisibility());
    await Promise.all(findAll("img").map((image) => image.decode()));
    for (let count = 0; count < 2; count++) await new Promise(requestAnimationFrame);
    const elements = [slide, ...findAll("p, pre, table, img, button, .sl-picture")];
    const boxes = elements.map((element) => element.getBoundingClientRect());
    const footerTop = slide.nextElementSibling.getBoundingClientRect().top;
    const getOverflow = (box) =>
        Math.max(-box.left, -box.top, box.right - innerWidth, box.bottom - footerTop);
    const style = getComputedStyle(slide);
    const fontSize = parseFloat(style.getPropertyValue("--jp-content-font-size1"));
    const isCovered = (control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        return !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    const controls = findAll("button:enabled, select, input, .noUi-handle, .sl-picture");
    const counter = slide.nextElementSibling.querySelector("output").textContent;
    return {
        number: parseInt(counter),
        is_last: new Set(counter.split(" / ")).size === 1,
        content: slide.innerText.trim() + findAll("img").map((image) => image.src.length).join(),
        covered: controls.some(isCovered),
        cropped: Math.max(...boxes.map(getOverflow)) > 1,
        font_pixels: (720 / innerHeight) * (fontSize * boxes[0].width) / slide.offsetWidth,
    };
}"""


def list_layout_faults(measurement):
    faults = [name for name in ("cropped", "covered") if measurement[name]]
    if measurement["font_pixels"] < MIN_FONT_PIXELS:
        faults.append(f"prose of {measurement['font_pixels']:.0f} px")
    return faults
