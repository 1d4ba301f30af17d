// Bundles the page and its worker, and gathers the examples.
import { copyFile, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
await mkdir("dist");
await build({
  entryPoints: ["src/main.ts", "src/worker.ts", "src/style.css"],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
await copyFile("src/index.html", "dist/index.html");
await copyFile("generated/puz_wasm_bg.wasm", "dist/puz.wasm");

const files = (await readdir("../examples")).filter((file) => file.endsWith(".puz")).sort();
const examples = await Promise.all(
  files.map(async (file) => ({
    name: file.replace(/\.puz$/, ""),
    text: await readFile(`../examples/${file}`, "utf8"),
  })),
);
// A page has no folder, so an example that uses a file beside it can't run there.
await writeFile("dist/examples.json", JSON.stringify(examples.filter(({ text }) => !/^use "/m.test(text))));
