// The build step. It does what `lissom pack` does, so that the page needs only the small runtime.
import { mkdirSync, writeFileSync } from "node:fs";
import process from "node:process";
import { exportGlbOf, loadGraph, makePack } from "lissom/authoring";

const [path, name = "hero"] = process.argv.slice(2);
mkdirSync("public", { recursive: true });
writeFileSync(`public/${name}.lissom`, makePack(await loadGraph(path)));
writeFileSync(`public/${name}.glb`, await exportGlbOf(path));
