// Bundles the studio, the player and their worker, splits the library, and gathers the examples and the manual.
import { copyFile, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { writeManual } from "./manual.mjs";
import { writeLibrary } from "./split.mjs";

await rm("dist", { recursive: true, force: true });
await mkdir("dist");
await build({
  entryPoints: ["src/main.ts", "src/play.ts", "src/worker.ts", "src/style.css"],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".puz": "text" },
});
for (const page of ["index.html", "play.html"]) await copyFile(`src/${page}`, `dist/${page}`);

const files = (await readdir("../examples", { recursive: true })).filter((file) => file.endsWith(".puz")).sort();
const examples = await Promise.all(
  files.map(async (file) => ({
    name: file.replace(/\.puz$/, ""),
    text: await readFile(`../examples/${file}`, "utf8"),
  })),
);
// An example that uses a file beside it would come without that file.
await writeFile("dist/examples.json", JSON.stringify(examples.filter(({ text }) => !/^use "/m.test(text))));
await writeLibrary("dist", examples);
await writeManual("dist/help");
