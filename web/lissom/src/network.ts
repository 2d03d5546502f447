// A character's gameplay state as small packets. See docs/networking.md.
import type { Character } from "./character.js";
import { onlyKeys } from "./engine/keys.js";
import type { ReplicationStatus } from "./generated/c.js";

export type { ReplicationStatus };

export interface SendOptions {
  /** Sends the transform too. It is always sent if the graph's update reads it, as motion matching does. */
  transform?: boolean;
}

export interface ReceiveOptions {
  /** The seconds by which it plays behind the newest packet; 0.15 by default. */
  delay?: number;
  /** The seconds over which a correction is hidden; 0.2 by default. */
  blend?: number;
  /** For the player's own character: packets change nothing until `restore`, and its events are its own. */
  predicted?: boolean;
  /** The parameters that are left to this side. */
  local?: readonly string[];
}

const checkedSend = onlyKeys<SendOptions>("transform");
const checkedReceive = onlyKeys<ReceiveOptions>("delay", "blend", "predicted", "local");

/** A character sends or receives until `stop`. Every call is for between frames. */
abstract class Replica {
  readonly character: Character;

  constructor(character: Character) {
    this.character = character;
  }

  status(): ReplicationStatus {
    return this.character.engine.c.characterReplicationStatus(this.character.id);
  }

  /** The character plays on by itself. */
  stop(): void {
    this.character.engine.c.characterStopReplicating(this.character.id);
  }
}

/** Records each of a character's frames, once for all its peers. */
export class Sender extends Replica {
  readonly #capacity: number;

  static async create(character: Character, settings: SendOptions = {}): Promise<Sender> {
    await character.engine.loadExtras();
    return new Sender(character, settings);
  }

  private constructor(character: Character, settings: SendOptions) {
    super(character);
    character.engine.c.characterStartSending(character.id, checkedSend(settings).transform ?? false);
    this.#capacity = this.status().maxPacketSize;
  }

  /** The state as a delta from the frame that a peer has acknowledged. For 0, the packet stands alone. */
  write(acknowledged: number): Uint8Array<ArrayBuffer> {
    const { engine, id } = this.character;
    return engine.scope((heap) => {
      const out = heap.temporary(this.#capacity);
      const size = engine.c.characterWritePacket(id, acknowledged, out, this.#capacity);
      return heap.bytes.slice(out, out + size);
    });
  }
}

/** Has a character's frames play the sender's, with the sender's events, each at most once. */
export class Receiver extends Replica {
  static async create(character: Character, settings: ReceiveOptions = {}): Promise<Receiver> {
    await character.engine.loadExtras();
    return new Receiver(character, settings);
  }

  private constructor(character: Character, settings: ReceiveOptions) {
    super(character);
    const { delay = 0.15, blend = 0.2, predicted = false, local = [] } = checkedReceive(settings);
    const { engine, id, graph } = character;
    const parameters = local.map((name) => graph.findParameter(name));
    engine.c.characterStartReceiving(id, delay, blend, predicted);
    for (const parameter of parameters) engine.c.characterKeepLocal(id, parameter);
  }

  /** Returns the frame to acknowledge. Throws, and changes nothing, if the packet is damaged or for another graph. */
  read(packet: Uint8Array): number {
    const { engine, id } = this.character;
    return engine.scope((heap) => engine.c.characterReadPacket(id, heap.putBytes(packet), packet.length));
  }

  /** For a predicted character: takes the newest state that was read, blending over `blend` seconds. */
  restore(blend = 0): void {
    this.character.engine.c.characterRestoreReceived(this.character.id, blend);
  }
}
