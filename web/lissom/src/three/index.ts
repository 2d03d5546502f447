// The three.js adapter. See docs/web.md.
export { toMatrix4 } from "./binding.js";
export { CharacterModel } from "./character_model.js";
export { CrowdModel } from "./crowd_model.js";
