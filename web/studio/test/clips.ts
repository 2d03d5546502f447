// The demo taken apart: a character with no clips, and files of one clip each.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { demoModel, scratch } from "../../lissom/test/support.js";

function keeping(file: string, clip?: string): string {
  const glb = readFileSync(demoModel);
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const gltf = JSON.parse(glb.toString("utf8", 20, jsonEnd)) as { animations?: { name: string }[] };
  gltf.animations = clip === undefined ? undefined : gltf.animations?.filter(({ name }) => name === clip);
  const text = Buffer.from(JSON.stringify(gltf));
  const json = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
  const made = Buffer.concat([glb.subarray(0, 20), json, glb.subarray(jsonEnd)]);
  made.writeUInt32LE(made.length, 8);
  made.writeUInt32LE(json.length, 12);
  writeFileSync(join(scratch, file), made);
  return join(scratch, file);
}

/** Each returns a path in the scratch folder. */
export const bareCharacter = (): string => keeping("bare.glb");
export const clipFile = (clip: string): string => keeping(`${clip}.glb`, clip);
