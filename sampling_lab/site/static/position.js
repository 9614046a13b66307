// Store the reading position of each chapter, as a cell and the fraction of it that has been read.

const RESUME_ANCHOR = "continue";
const SAVE_DELAY_MILLISECONDS = 200;

function initializeReadingPosition() {
  const { chapter } = document.body.dataset;
  const { chapters, lastChapter } = loadProgress();
  const resumeLink = document.querySelector(".resume-link");
  const chapterLinks = [...document.querySelectorAll("#contents > ol > li > a")];
  const lastLink = chapterLinks.find((link) => link.getAttribute("href") === lastChapter);
  if (resumeLink && lastLink && chapters[lastChapter]?.position) {
    resumeLink.href = `${lastChapter}#${RESUME_ANCHOR}`;
    resumeLink.textContent = `Continue with ${lastLink.textContent}`;
    resumeLink.hidden = false;
  }
  if (!chapter) return;
  restorePosition(chapters[chapter]?.position);
  let timer;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(() => savePosition(chapter), SAVE_DELAY_MILLISECONDS);
  });
}

function restorePosition(position) {
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const cell = position && document.getElementById(position.cellId);
  if (cell && (isReload || location.hash === `#${RESUME_ANCHOR}`)) {
    const { top, height } = cell.getBoundingClientRect();
    scrollBy(0, top + position.fraction * height);
  } else {
    document.querySelector(":target")?.scrollIntoView(); // the pictures have changed height
  }
}

function savePosition(chapter) {
  const cells = [...document.querySelectorAll(".cell[id]")];
  const cell = cells.find((candidate) => candidate.getBoundingClientRect().bottom > 0);
  if (!cell) return;
  const { top, height } = cell.getBoundingClientRect();
  updateProgress((progress) => {
    progress.lastChapter = chapter;
    (progress.chapters[chapter] ??= {}).position = {
      cellId: cell.id,
      fraction: -top / (height || 1),
    };
  });
}
