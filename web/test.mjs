// Runs tests/*.test.ts with Node's own runner. Node 20 reads no TypeScript, so esbuild bundles them first.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";

const outdir = mkdtempSync(join(tmpdir(), "flyorch-web-"));
try {
  await build({
    absWorkingDir: import.meta.dirname,
    entryPoints: ["tests/*.test.ts"],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    format: "esm",
    platform: "node",
    sourcemap: "inline",
  });
  const files = readdirSync(outdir).map((name) => join(outdir, name));
  if (files.length === 0) throw new Error("No tests were found in web/tests.");
  const flags = ["--enable-source-maps", "--test", "--test-reporter=spec"];
  process.exitCode = spawnSync(process.execPath, [...flags, ...files], { stdio: "inherit" }).status ?? 1;
} finally {
  rmSync(outdir, { recursive: true });
}
