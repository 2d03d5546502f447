import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Character, Graph, Receiver, Sender } from "lissom";
import { demoGraph, failure, nativePack } from "./support.js";

const graph = await Graph.loadPack(readFileSync(nativePack(demoGraph)));
const dt = 1 / 60;

test("a remote character has the sender's states, and each of its events once", async () => {
  const [hero, remote] = [Character.create(graph), Character.create(graph)];
  const [sender, receiver] = [await Sender.create(hero), await Receiver.create(remote)];
  const hashes = [hero.stateHash()];
  const fired: string[][] = [[]];
  const heard: string[] = [];
  let acknowledged = 0;
  hero.set("speed", 4);
  for (let frame = 1; frame <= 120; ++frame) {
    if (frame === 40) hero.play("attack");
    hero.tick(dt, { poses: false });
    hashes.push(hero.stateHash());
    fired.push(hero.events().map(({ name }) => name));
    if (frame % 3 === 0 && frame % 15 !== 0) acknowledged = receiver.read(sender.write(acknowledged));
    remote.tick(dt);
    heard.push(...remote.events().map(({ name }) => name));
  }
  const { played, newest, hash } = receiver.status();
  assert.equal(hash, hashes[newest]);
  assert.equal(remote.stateHash(), hashes[played]);
  assert(heard.includes("hit"));
  assert.deepEqual(heard, fired.slice(0, played + 1).flat());
});

test("a predicted character takes a state when asked, and refuses a damaged packet", async () => {
  const [hero, own] = [Character.create(graph), Character.create(graph)];
  const [sender, receiver] = [
    await Sender.create(hero),
    await Receiver.create(own, { predicted: true, local: ["aim_yaw"] }),
  ];
  hero.set("speed", 2);
  hero.tick(dt);
  const packet = sender.write(0);
  assert.throws(() => receiver.read(packet.slice(0, -1)), failure("bad_input", /the packet is damaged/));
  assert.equal(receiver.read(packet), 1);
  assert.notEqual(own.stateHash(), hero.stateHash());
  receiver.restore(0.1);
  assert.equal(own.stateHash(), hero.stateHash());
  sender.stop();
  assert.throws(() => sender.write(0), failure("bad_argument", /needs start_sending/));
});
