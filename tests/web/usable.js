// What `usable.py` asks of a page. Each function returns the faults that it finds, in words.
(() => {
  const CONTROLS = "a[href], button, select, textarea, summary, input, [tabindex]:not([tabindex='-1'])";
  const [LEAST, FINGER, LEAST_SLIDER, PHONE, SLACK] = [24, 44, 120, 720, 2];

  const name = (one) => `${one.cloneNode().outerHTML.slice(0, 90)} ${one.textContent.trim().slice(0, 30)}`;
  const isShown = (one) => one.checkVisibility({ visibilityProperty: true }) && !one.closest(".unseen");
  const controls = () => [...document.querySelectorAll(CONTROLS)].filter(isShown);
  const target = (one) => (one.matches("[type=checkbox], [type=radio], [type=file]") && one.labels[0]) || one;

  function isSmall(control) {
    const { width, height } = target(control).getBoundingClientRect();
    if (control.matches("a:not(nav a), [tabindex]:not(button)")) return false; // these are as large as their text
    if (control.closest("svg") || (innerWidth > PHONE && control.matches("[type=checkbox]"))) return false;
    const takesFinger = innerWidth <= PHONE && control.matches("button, select, nav a, [type=range]");
    const least = (takesFinger ? FINGER : LEAST) - 0.5;
    return height < least || width < (control.matches("[type=range]") ? LEAST_SLIDER : least);
  }

  /** Whether something else, or nothing, lies at a point of the control that is in the window. */
  function isCovered(control, places) {
    if (getComputedStyle(control).pointerEvents === "none") return false; // no point can tell
    const [box] = control.getClientRects();
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    const misses = places.map(([x, y]) => {
      const found = document.elementFromPoint(box.left + x * box.width, top + y * (bottom - top));
      return !(found && target(control).contains(found));
    });
    // A box that scrolls may be larger than the room for it, or lie under its own buttons.
    return control.matches("[tabindex]") ? misses.every(Boolean) : misses.some(Boolean);
  }

  function isCut(one) {
    const style = getComputedStyle(one);
    if (style.textOverflow === "ellipsis" || style.clipPath !== "none" || one.matches("input, select")) return false;
    const hides = (overflow) => overflow === "hidden" || overflow === "clip" || one.matches("button");
    return (
      (hides(style.overflowX) && one.scrollWidth > one.clientWidth + SLACK) ||
      (hides(style.overflowY) && one.scrollHeight > one.clientHeight + SLACK)
    );
  }

  function layout() {
    const faults = [];
    const page = document.documentElement;
    if (page.scrollWidth > page.clientWidth) faults.push(`the page is ${page.scrollWidth} px wide`);
    for (const one of document.querySelectorAll("body *:not(svg *)"))
      if (isShown(one) && isCut(one)) faults.push(`too small for its content: ${name(one)}`);
    for (const control of controls()) {
      control.scrollIntoView({ block: "center", inline: "nearest" });
      if (isSmall(control)) faults.push(`too small: ${name(control)}`);
      if (isCovered(control, [[0.15, 0.3], [0.5, 0.5], [0.85, 0.7]])) faults.push(`covered: ${name(control)}`);
    }
    scrollTo(0, 0);
    return faults;
  }

  /** Begins to watch the focus, from the top of the page. */
  function watchFocus() {
    const isOtherRadio = (one) => one.matches("[type=radio]:not(:checked)"); // the arrows reach those
    const wanted = new Set(controls().filter((one) => !one.matches(":disabled, [tabindex='-1']") && !isOtherRadio(one)));
    const faults = [];
    const start = document.body.insertAdjacentElement("afterbegin", document.createElement("span"));
    start.tabIndex = -1;
    start.focus();
    return {
      /** Takes note of where the focus is, and returns how many controls it has yet to reach. */
      look() {
        const control = document.activeElement;
        if (wanted.delete(control)) {
          const isMarked = (one) => getComputedStyle(one).outlineStyle !== "none";
          if (![control, target(control)].some(isMarked)) faults.push(`no visible focus: ${name(control)}`);
          if (isCovered(control, [[0.5, 0.5]])) faults.push(`focused out of sight: ${name(control)}`);
        }
        return [...wanted].filter((one) => one.isConnected).length;
      },
      faults() {
        start.remove();
        return [...faults, ...[...wanted].filter((one) => one.isConnected).map((one) => `not reached by Tab: ${name(one)}`)];
      },
    };
  }

  return { layout, watchFocus };
})();
