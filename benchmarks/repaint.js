// Times one key press inside `cell`, from the key to the frame painted after the picture changes.
// If `isProgressive`, the first change counts, and the simulation is then stopped. Otherwise the
// last change before the kernel is idle counts.
(cell, isProgressive) => {
  let pressTime;
  let paintTime;
  let changeTime = 0;
  const recordPaint = async () => {
    if (!pressTime || (isProgressive && changeTime)) return;
    changeTime = performance.now();
    await Promise.allSettled([...cell.querySelectorAll("img")].map((image) => image.decode()));
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => (paintTime = performance.now());
      channel.port2.postMessage(0);
    });
  };
  const isInPicture = ({ target }) =>
    (target.closest ? target : target.parentElement)?.closest(
      ".sl-front, .bare-label, .bqplot, .widget-output .jp-OutputArea",
    );
  const observer = new MutationObserver((changes) => changes.some(isInPicture) && recordPaint());
  const options = { subtree: true, childList: true, attributes: true, characterData: true };
  observer.observe(cell, options);
  addEventListener("keydown", (key) => (pressTime = key.timeStamp), { once: true, capture: true });

  window.repaint = new Promise((resolve, reject) => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const poll = setInterval(() => {
      const now = performance.now();
      const isSettled = paintTime > changeTime && now - changeTime > 90 && kernel.status === "idle";
      const button = cell.querySelector(".sl-progress:not([hidden]) button");
      if (isProgressive && paintTime && button?.textContent === "Stop") button.click();
      const isDone = isSettled && (isProgressive ? now - paintTime > 300 : !button);
      if (!isDone && !(now - pressTime > 20000)) return;
      clearInterval(poll);
      observer.disconnect();
      if (paintTime) resolve(paintTime - pressTime);
      else reject(new Error("The picture did not change."));
    }, 50);
  });
}
