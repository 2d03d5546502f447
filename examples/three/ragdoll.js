// A ragdoll on Rapier. In the checkout: ./dev web, then here: npm install, npm run ragdoll
import { Graph } from "lissom";
import { CharacterModel } from "lissom/three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { everyFrame, scene } from "./stage.js";
import { Tumble } from "./tumble.js";

/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

const [graph, gltf] = await Promise.all([
  Graph.loadPack("ragdoll.lissom"),
  new GLTFLoader().loadAsync("ragdoll.glb"),
]);
gltf.scene.traverse((object) => (object.castShadow = object.receiveShadow = true));

const game = new Tumble(graph);
game.hero.teleport({ position: { x: 2, y: 0, z: 0 } });
const model = new CharacterModel(game.hero, gltf.scene);
scene.add(model);

control("forwards").onclick = () => game.shove(1);
control("backwards").onclick = () => game.shove(-2.5);

everyFrame((dt) => {
  game.tick(dt);
  model.show();
  control("status").value = game.phase;
});
