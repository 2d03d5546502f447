// "lissom/authoring" in Node.
import "./platform.js";

export * from "../authoring/index.js";
