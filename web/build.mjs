// Generates the API types and builds the app into the server package. With --check it writes nothing,
// and fails if what is committed differs from what it would write.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { build } from "esbuild";
import { compile } from "json-schema-to-typescript";

const web = import.meta.dirname;
const output = join(web, "../flyorch/server/static");
const python = process.env.PYTHON ?? join(web, "../.venv/bin/python");
// Filled from what esbuild puts in the bundles, so that no package goes out without its licence.
const shipped = new Set();

// The generator knows tuples only by their older keyword, and the server sends even the fields that have defaults.
function asSent(_key, node) {
  if (node?.prefixItems) return { ...node, items: node.prefixItems };
  return node?.type === "object" && node.properties
    ? { ...node, required: Object.keys(node.properties) }
    : node;
}

async function apiTypes() {
  const printed = execFileSync(python, ["-m", "flyorch.server.schema"], { encoding: "utf8" });
  const schema = JSON.parse(printed, asSent);
  const bannerComment = "// Generated from the server's pydantic models by `npm run build`. Do not edit.";
  return compile(schema, "Api", { bannerComment, additionalProperties: false, unreachableDefinitions: true });
}

// three.js is a file of its own, so that a change to the app rewrites only the small one.
const threeApart = {
  name: "three-apart",
  setup: (bundler) => bundler.onResolve({ filter: /^three/ }, () => ({ path: "./three.js", external: true })),
};

async function bundle(entryPoints, plugins) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: web,
    entryPoints,
    plugins,
    outdir: output,
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: "esm",
    target: "es2022",
    assetNames: "[name]",
    loader: { ".woff2": "file", ".html": "copy", ".svg": "copy" },
  });
  for (const input of Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs))) {
    const name = input.match(/node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1];
    if (name) shipped.add(name);
  }
  return outputFiles.map((file) => [file.path, file.contents]);
}

function licences() {
  const text = (name) => {
    const folder = join(web, "node_modules", name);
    return readFileSync(
      join(
        folder,
        readdirSync(folder).find((file) => file.startsWith("LICENSE")),
      ),
      "utf8",
    );
  };
  return [...shipped]
    .sort()
    .map((name) => `==== ${name} ====\n\n${text(name)}`)
    .join("\n");
}

const files = new Map([
  [join(web, "src/api/types.ts"), await apiTypes()],
  ...(await bundle({ three: "src/three.ts" }, [])),
  ...(await bundle({ app: "src/app.tsx", index: "src/index.html", icon: "src/icon.svg" }, [threeApart])),
  // Filming, the lab and the result are bundles of their own, so that the other pages carry none of them.
  ...(await bundle({ film: "src/film.ts" }, [threeApart])),
  ...(await bundle({ lab: "src/lab/main.tsx" }, [threeApart])),
  ...(await bundle({ lab: "src/lab/index.html" }, [])),
  ...(await bundle({ result: "src/result/main.tsx" }, [])),
  ...(await bundle({ result: "src/result/index.html" }, [])),
  [join(output, "LICENSES.txt"), licences()],
]);
mkdirSync(output, { recursive: true });
const strays = readdirSync(output)
  .map((name) => join(output, name))
  .filter((path) => !files.has(path));
const changed = [...files].filter(
  ([path, content]) => !existsSync(path) || !readFileSync(path).equals(Buffer.from(content)),
);

if (process.argv.includes("--check")) {
  const stale = [...changed.map(([path]) => path), ...strays].map((path) => relative(join(web, ".."), path));
  if (stale.length > 0) {
    console.error(`Stale: ${stale.join(", ")}. Run \`npm run build\` in web/ and commit the result.`);
    process.exit(1);
  }
} else {
  for (const path of strays) rmSync(path);
  for (const [path, content] of changed) writeFileSync(path, content);
  console.log(`Wrote ${changed.map(([path]) => basename(path)).join(", ") || "nothing"}.`);
}
