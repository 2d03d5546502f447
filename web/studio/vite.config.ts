import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the page lie in any folder of any static host.
  base: "./",
  build: { chunkSizeWarningLimit: 2000, reportCompressedSize: false, license: { fileName: "licenses.md" } },
  logLevel: "error",
});
