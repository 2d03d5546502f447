// The build step. It does what `lissom pack` does, so that the page needs only the small runtime.
import { mkdirSync, writeFileSync } from "node:fs";
import process from "node:process";
import { exportGlbOf, loadGraph, makePack } from "lissom/authoring";

const path = process.argv[2];
mkdirSync("public", { recursive: true });
writeFileSync("public/hero.lissom", makePack(await loadGraph(path)));
writeFileSync("public/hero.glb", await exportGlbOf(path));
