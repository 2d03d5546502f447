// node validate.js FILE.glb...: prints each error that the Khronos validator finds, and fails if there is one.
import { readFile } from "node:fs/promises";
import process from "node:process";
import validator from "gltf-validator";

const errorSeverity = 0;
const files = process.argv.slice(2);
let failed = 0;
for (const file of files) {
  const { issues } = await validator.validateBytes(new Uint8Array(await readFile(file)), { maxIssues: 0 });
  for (const { severity, pointer, code, message } of issues.messages) {
    if (severity === errorSeverity) process.stdout.write(`${file}: ${pointer}: ${code}: ${message}\n`);
  }
  if (issues.numErrors > 0) failed += 1;
}
process.stdout.write(`glTF validator: ${files.length - failed} passed, ${failed} failed\n`);
process.exitCode = files.length > 0 && failed === 0 ? 0 : 1;
