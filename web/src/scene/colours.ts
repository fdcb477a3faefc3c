/** As in the style sheets. */
export const COLOURS = {
  investigate: "#ffb454",
  fix: "#3fdcff",
  test: "#b79cff",
  good: "#56dd9b",
  bad: "#ff7f73",
  avoidance: "#ff9ad5",
  text: "#e9eef5",
  muted: "#93a1b4",
  well: "#05080d",
};
