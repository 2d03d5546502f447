// One character that you steer, and a crowd behind her. In the checkout: ./dev web, then here: npm install, npm start
import { Character, Crowd, Graph } from "lissom";
import { CharacterModel, CrowdModel } from "lissom/three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { everyFrame, scene } from "./stage.js";

/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

const [graph, gltf] = await Promise.all([
  Graph.loadPack("hero.lissom"),
  new GLTFLoader().loadAsync("hero.glb"),
]);
gltf.scene.traverse((object) => (object.castShadow = object.receiveShadow = true));

const crowd = Crowd.create();
const crowdModel = new CrowdModel(graph, gltf.scene, 96);
for (let i = 0; i < crowdModel.capacity; ++i) {
  const extra = crowd.spawn(graph, { seed: i });
  extra.teleport({ position: { x: 1.5 * ((i % 16) - 7.5), y: 0, z: -4 - 2 * Math.floor(i / 16) } });
  extra.set("speed", [0, 1.4, 4][i % 3]);
  extra.tick((i * 0.618) % 1); // Each starts at its own phase.
}

const hero = Character.create(graph);
const heroModel = new CharacterModel(hero, gltf.scene);
heroModel.position.z = -1.5;
heroModel.rotation.y = Math.PI / 2;
scene.add(heroModel, crowdModel);

control("jump").onclick = () => hero.set("jump", true);
control("sword").onclick = () => hero.play(hero.get("armed") ? "sheathe" : "switch_weapon");

everyFrame((dt) => {
  const speed = control("speed").valueAsNumber;
  hero.set("speed", speed);
  heroModel.rotateY((-speed * dt) / 1.5).translateZ(speed * dt); // Her hair and cape react to this movement.
  heroModel.tick(dt);
  for (const { name } of hero.events()) {
    if (name === "grab" || name === "release") hero.set("armed", name === "grab");
  }
  control("status").value = hero.state("move") + (hero.get("armed") ? ", armed" : "");

  crowd.tick(dt);
  crowdModel.show(crowd.characters);
});
