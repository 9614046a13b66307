// The list of chapters and sections, which is a sidebar on a wide screen and otherwise a popover.

function initializeContents() {
  const contents = document.getElementById("contents");
  contents.onclick = ({ target }) => {
    if (target.closest("a")) contents.togglePopover(false);
  };
  const links = [...contents.querySelectorAll("a[href^='#']")];
  const headings = links.map(({ hash }) =>
    document.getElementById(decodeURIComponent(hash.slice(1))),
  );
  const markCurrentSection = () => {
    const index = headings.findLastIndex(
      (heading) => heading.getBoundingClientRect().top < innerHeight / 3,
    );
    links.forEach(
      (link, linkIndex) => (link.ariaCurrent = linkIndex === index ? "location" : null),
    );
  };
  addEventListener("scroll", markCurrentSection);
  const scrollToChapter = () => {
    contents.scrollTop =
      (contents.querySelector("[aria-current=page]")?.offsetTop ?? 0) - innerHeight / 4;
  };
  contents.ontoggle = scrollToChapter;
  scrollToChapter();
}
