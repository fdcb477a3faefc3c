// Loaded into each Node process of a test command. It recognises a test runner as that starts, keeps it from
// stopping at the first failure, and notes its results in node.jsonl.
const fs = require("fs");
const Module = require("module");
const path = require("path");
const { Readable } = require("stream");

const NOTES = path.join(__dirname, "node.jsonl");
const PRELOAD = `--require ${JSON.stringify(__filename)}`;
const SHIM = `${path.join(__dirname, "bin")}:`;
const { env, argv } = process;
const folder = process.cwd();
const main = argv[1] && fs.existsSync(argv[1]) ? fs.realpathSync(argv[1]) : "";
const namesReport = fs.existsSync(path.join(__dirname, "names-report"));
const isFileOfNodeTest = Boolean(env.NODE_TEST_CONTEXT);
// Tests may replace any of these with a mock.
const { appendFileSync, existsSync, readFileSync } = fs;
const { stringify } = JSON;

const run = { runner: "", report: "", tap: "", error: "", exitedBy: "", tests: new Map() };
let state = "loading"; // then "running", "ended" and "noted"

function wrap(object, name, wrapper) {
  const original = object[name];
  function wrapped(...args) {
    return wrapper.call(this, (...others) => original.apply(this, others), ...args);
  }
  Object.defineProperty(object, name, { value: wrapped, writable: true, configurable: true });
}

// The programs that a test starts are not tests.
function stopSpreading() {
  env.NODE_OPTIONS = (env.NODE_OPTIONS || "").split(PRELOAD).join("").trim();
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
  env.PATH = (env.PATH || "").replace(SHIM, "");
}

function start() {
  state = "running";
  stopSpreading();
}

function describe(error) {
  const place = /^\S+:\d+$/m.exec(error?.stack ?? ""); // as for a syntax error
  const text = error?.message === undefined ? require("util").inspect(error) : `${error.name ?? "Error"}: ${error.message}`;
  return text.slice(0, 2000) + (place ? ` (${place[0]})` : "");
}

function failure(error) {
  return { message: describe(error), stack: String(error.stack ?? "") };
}

function watchMocha({ Runner, Suite }) {
  // This covers the flag, each kind of configuration and `this.bail()`.
  Object.defineProperty(Suite.prototype, "_bail", { get: () => false, set() {}, configurable: true });
  if (env.MOCHA_WORKER_ID) return stopSpreading();
  run.runner = "mocha";
  const note = (test, outcome, error) => {
    const titles = [test.parent?.fullTitle() ?? "", test.title];
    const placeholder = test.type === "hook";
    run.tests.set(test, { titles, outcome, file: test.file ?? "", placeholder, ...(error && failure(error)) });
  };
  wrap(Runner.prototype, "run", function (original, ...args) {
    if (state === "loading" && this.suite.hasOnly?.()) this.suite.eachTest((test) => note(test, "skipped"));
    return original(...args);
  });
  let first; // a test may start a Mocha of its own
  wrap(Runner.prototype, "emit", function (emit, ...args) {
    const [event, test, error] = args;
    if (event === "start" && (!first || state === "ended")) {
      first = this;
      if (this.isParallelMode?.()) state = "running";
      else start();
    }
    if (this !== first) return emit(...args);
    if (event === "end") state = "ended";
    if (event === "retry") run.tests.delete(test); // a copy of it comes next
    if (event === "pending") note(test, "skipped");
    if (event === "pass" && run.tests.get(test)?.outcome !== "failed") note(test, "passed");
    if (event === "fail") note(test, "failed", error ?? "no reason");
    return emit(...args);
  });
}

function watchTape(Results) {
  run.runner = "tape";
  const groups = new Map();
  let first; // a test may start a harness of its own
  wrap(Results.prototype, "_watch", function (watch, test) {
    if (!first) {
      first = this.on("done", () => (state = "ended"));
      start();
    }
    if (this !== first) return watch(test);
    const result = { titles: [...(groups.get(test) ?? []), String(test.name)], outcome: "failed" };
    test.on("test", (inner) => groups.set(inner, result.titles));
    test.on("prerun", () => run.tests.set(test, result));
    test.on("end", () => (result.outcome = test._skip ? "skipped" : result.message ? "failed" : "passed"));
    test.on("result", ({ ok, todo, name, error, expected, actual }) => {
      if (ok !== false || todo || result.message) return;
      const values = require("util").format("expected %O, got %O", expected, actual);
      const message = `${error?.message ?? name}: ${values}`;
      Object.assign(result, { outcome: "failed", message, stack: `${values}\n${error?.stack ?? ""}` });
    });
    return watch(test);
  });
}

function watchedJest(core) {
  function runCLI(options, projects) {
    if (options.clearCache || options.listTests || options.showConfig) return core.runCLI(options, projects);
    Object.assign(run, { runner: "jest", report: path.join(__dirname, `${process.hrtime.bigint()}.json`) });
    start();
    const report = namesReport ? {} : { json: true, outputFile: run.report };
    return core.runCLI({ ...options, ...report, bail: 0, watch: false, watchAll: false }, projects);
  }
  const others = Object.getOwnPropertyDescriptors(core); // which cannot be changed in place
  return Object.defineProperties({}, { ...others, runCLI: { value: runCLI, enumerable: true } });
}

function watchVitest() {
  Object.assign(run, { runner: "vitest", report: path.join(__dirname, `${process.hrtime.bigint()}.xml`) });
  start();
  // Vitest refuses an option that is given twice.
  const ours = namesReport ? /^--bail(=|$)/ : /^--(bail|outputFile(\.junit)?)(=|$)/;
  const isValue = (at) => at > 2 && ours.test(argv[at - 1]) && !argv[at - 1].includes("=");
  const kept = argv.filter((word, at) => !ours.test(word) && !isValue(at) && word !== "--run");
  const report = ["--reporter=default", "--reporter=junit", `--outputFile.junit=${run.report}`];
  const end = kept.includes("--") ? kept.indexOf("--") : kept.length;
  kept.splice(end, 0, "--run", "--bail=0", ...(namesReport ? [] : report));
  argv.splice(0, argv.length, ...kept);
}

function watchTap(runner) {
  [run.runner, state] = [runner, "ended"]; // each of them fails a file that ends early
  if (runner === "ava") argv.splice(2, 0, "--tap", "--no-fail-fast");
  wrap(process.stdout, "write", (write, ...args) => {
    run.tap += args[0];
    return write(...args);
  });
}

// Node's runner tells of each test on a stream. Under `--test`, each file has a process, whose parent tells again.
const titles = [];
function onNodeEvent(event, { name, nesting, file, skip, todo, details }) {
  const isFile = nesting === 0 && Boolean(name) && path.resolve(folder, name) === file;
  if (run.runner !== "node") {
    run.runner = "node";
    if (isFile) state = "running";
    else start();
  }
  if (event === "test:plan" && nesting === 0) state = "ended";
  if (event === "test:start") titles.splice(nesting, titles.length, name);
  if (isFileOfNodeTest || (event !== "test:pass" && event !== "test:fail")) return;
  const { error, type } = details;
  const outcome = skip !== undefined || todo !== undefined ? "skipped" : error ? "failed" : "passed";
  if (type === "suite" && (outcome !== "failed" || error.failureType === "subtestsFailed")) return;
  const cause = outcome === "failed" && failure(error.cause?.message ? error.cause : error);
  const test = { titles: [...titles.slice(0, nesting), name], outcome, file, ...cause };
  run.tests.set(test, Object.assign(test, { placeholder: type === "suite", isFile }));
}

function noteCaller(exit, ...args) {
  const places = [...String(new Error().stack).matchAll(/(?:\(|at )(?:file:\/\/)?(\/[^\n]*?):\d+:\d+/g)];
  const callers = places.map((found) => found[1].replace(/%20/g, " "));
  const caller = callers.find((place) => place !== __filename && !place.includes("/node_modules/"));
  if (caller && caller !== main) run.exitedBy = caller;
  else if (caller && state === "running" && !args[0]) state = "ended"; // a file of tests may end itself
  return exit(...args);
}

// Once a failure is noted, the exit code need not tell it, and would hide the rest of `a && b` or of a workspace.
function finish(code) {
  if (state === "noted" || !run.runner) return code;
  const report = run.report && existsSync(run.report) ? readFileSync(run.report, "utf8") : "";
  const tests = [...run.tests.values()];
  const hasEnded = state === "ended" || report !== "";
  const hasCrashed = !hasEnded && Boolean(code);
  const isCutShort = !hasEnded && !code && (state === "running" || run.exitedBy !== "");
  state = "noted";
  const usesReporter = `${process.execArgv} ${env.NODE_OPTIONS}`.includes("--test-reporter");
  if (namesReport && !(isFileOfNodeTest || (run.runner === "node" && usesReporter))) return code;
  const facts = { folder, tests, hasCrashed, isCutShort, file: isFileOfNodeTest ? main : "" };
  appendFileSync(NOTES, `${stringify({ ...run, ...facts, report: report && path.basename(run.report) })}\n`);
  const isReported = /<failure|"status":"failed"/.test(report) || /^not ok \d+ (?!.* # (skip|todo))/im.test(run.tap);
  const hasFailed = isReported || tests.some((test) => test.outcome === "failed");
  return (hasFailed || hasCrashed) && !namesReport && !isFileOfNodeTest ? (process.exitCode = 0) : code;
}

function watchProcess() {
  if (env.PATH && !env.PATH.includes(SHIM)) env.PATH = SHIM + env.PATH; // the shim takes itself off

  // A runner that is loaded after the start belongs to a test.
  wrap(Module.prototype, "load", function (load, file) {
    load(file);
    if (state !== "loading" || isFileOfNodeTest) return;
    if (/\/mocha\/lib\/mocha\.c?js$/.test(file) && this.exports.Runner) watchMocha(this.exports);
    if (/\/tape\/lib\/results\.js$/.test(file)) watchTape(this.exports);
    if (/\/@jest\/core\/build\/(jest|index)\.js$/.test(file)) this.exports = watchedJest(this.exports);
  });
  wrap(Readable.prototype, "emit", function (original, ...args) {
    const isNodes = this.constructor?.name === "TestsStream" && ["", "node"].includes(run.runner);
    if (isNodes && /^test:(enqueue|start|pass|fail|plan)$/.test(String(args[0]))) onNodeEvent(...args);
    return original(...args);
  });
  const program = /\/node_modules\/(vitest|tape|ava|tap|uvu|jasmine)\//.exec(main)?.[1];
  if (isFileOfNodeTest) run.runner = "node";
  else if (program === "tape") run.runner = program;
  else if (program === "vitest" && !["bench", "list", "init"].includes(argv[2])) watchVitest();
  else if ((program === "ava" || program === "tap") && !namesReport) watchTap(program);
  // node-tap starts itself again to measure coverage.
  if (isFileOfNodeTest || env.TAP_CHILD_ID || (program && program !== "tap")) stopSpreading();

  process.on("uncaughtExceptionMonitor", (error) => (run.error ||= describe(error)));
  wrap(process, "emit", (emit, ...args) => {
    const wasHeard = emit(...args);
    if (args[0] === "exit") finish(Number(process.exitCode ?? args[1]));
    return wasHeard;
  });
  wrap(process, "reallyExit", (exit, code) => exit(finish(code)));
  wrap(process, "reallyExit", noteCaller);
  wrap(process, "exit", noteCaller);
}

if (require("worker_threads").isMainThread) watchProcess();
