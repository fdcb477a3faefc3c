// Loaded into each process of `node --test`. Notes its file, an error while loading, and who ends it early.
const { appendFileSync } = require("node:fs");
const { join } = require("node:path");

if (process.env.NODE_TEST_CONTEXT && require("node:worker_threads").isMainThread) {
  // The programs that a test starts are not tests.
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(` --require ${JSON.stringify(__filename)}`, "")
    .replace(`--require ${JSON.stringify(__filename)}`, "");
  const file = process.argv[1];
  const note = (facts) => appendFileSync(join(__dirname, "node.jsonl"), `${JSON.stringify({ file, ...facts })}\n`);
  note({});

  process.on("uncaughtExceptionMonitor", (error) => {
    const place = /^\S+:\d+$/m.exec(error?.stack ?? "");
    note({ error: `${error}${place ? ` (${place[0]})` : ""}` });
  });

  // process.exit ends here too.
  const reallyExit = process.reallyExit;
  process.reallyExit = function watched(code) {
    const places = [...new Error().stack.matchAll(/(?:\(|at )(?:file:\/\/)?(\/[^\n]*?):\d+:\d+/g)].map((found) => found[1]);
    const caller = places.find((place) => place !== __filename);
    if (!code && caller) note({ exit: caller.replaceAll("%20", " ") });
    return reallyExit.call(this, code);
  };
}
