// Plain three.js: a lit floor, a camera, and a loop.
import * as THREE from "three";

const sky = 0xdfe8f0;
export const scene = new THREE.Scene();
scene.background = new THREE.Color(sky);
scene.fog = new THREE.Fog(sky, 14, 40);

const sun = new THREE.DirectionalLight(0xffffff, 2.2);
sun.position.set(6, 12, 8);
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
sun.shadow.normalBias = 0.04;
Object.assign(sun.shadow.camera, { left: -16, right: 16, top: 16, bottom: -16 });

const floor = new THREE.Mesh(
  new THREE.CircleGeometry(60),
  new THREE.MeshLambertMaterial({ color: 0xb9c4b0 }),
);
floor.rotateX(-Math.PI / 2).receiveShadow = true;
scene.add(sun, floor, new THREE.HemisphereLight(0xffffff, 0x77806f, 1.6));

const camera = new THREE.PerspectiveCamera(35);
camera.position.set(0, 3, 8);
camera.lookAt(0, 0.9, 0);

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

/** @param {(dt: number) => void} update */
export function everyFrame(update) {
  const timer = new THREE.Timer();
  renderer.setAnimationLoop(() => {
    update(Math.min(timer.update().getDelta(), 0.25));
    renderer.render(scene, camera);
  });
}
