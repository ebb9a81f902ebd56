// How running firmware answers the host.
import { DATALOG_ENTRY_BYTES, littleEndian, MIN_INT, Source } from "../../../compiler/bytecode/machine.js";
import { type Args, type Instruction, isObeyed, specOf } from "../../../compiler/bytecode/opcodes.js";
import { Status } from "../../protocol/frame.js";
import { MAX_READ_BYTES, NEXT_INSTRUCTION_ADDRESSES, VARIABLES_ADDRESSES } from "../../protocol/ram.js";
import { COMMANDS } from "./commands.js";
import { Download } from "./download.js";
import { dispatchTable, type Handlers, type OpsUsed } from "./handlers.js";
import type { Machine } from "./machine.js";
import { CHUNK_COUNTS, type ChunkKind } from "./memory.js";
import { Remote } from "./remote.js";
import { hasKey, versionsReply } from "./rom.js";
import { readSource } from "./sources.js";

/** The reply's payload, or nothing for silence. */
type Payload = number[] | undefined;

interface Request {
  readonly handler: RequestHandler;
  /** What follows a block's fixed fields. */
  readonly tail: readonly number[];
}

const bigEndian = (value: number): number[] => littleEndian(value).reverse();

function deleteChunks(machine: Machine, kind: ChunkKind, only?: number): Payload {
  for (let number = 0; number < CHUNK_COUNTS[kind]; number++) {
    if (only !== undefined && number !== only) continue;
    const old = machine.memory.chunk(machine.slot, kind, number);
    for (const task of machine.tasks) if (task.chunk === old || task.caller?.chunk === old) task.stop();
    machine.memory.allocate(machine.slot, kind, number, 0);
  }
  return [];
}

function begin(kind: ChunkKind): (machine: Machine, args: Args<"beginTask">, request: Request) => Payload {
  return (machine, [, number, length], { handler }): Payload => {
    handler.download = undefined;
    if (number >= CHUNK_COUNTS[kind]) return [Status.badNumber];
    deleteChunks(machine, kind, number);
    const chunk = machine.memory.allocate(machine.slot, kind, number, length);
    if (!chunk) return [Status.noMemory];
    handler.download = new Download(chunk.bytes.subarray(0, length), machine.target === "rcx1", () => {
      chunk.complete = true;
      handler.download = undefined;
    });
    return [Status.ok];
  };
}

/** The parts of RAM whose places were measured. The rest reads 0. */
function readMemory({ firmware, memory, variables, tasks }: Machine, [address, count]: Args<"readMemory">): Payload {
  if (count > MAX_READ_BYTES) return undefined;
  const ram = Buffer.alloc(0x10000 + MAX_READ_BYTES);
  const positions = tasks.map((task) => (task.chunk ? memory.addressOf(task.chunk) + task.address : 0));
  ram.set([...variables].flatMap(bigEndian), VARIABLES_ADDRESSES[firmware.version]);
  ram.set(positions.flatMap(bigEndian), NEXT_INSTRUCTION_ADDRESSES);
  ram.set(memory.contents(), firmware.memoryStart);
  return [...ram.subarray(address, address + count)];
}

const REQUESTS: Handlers<OpsUsed<"request">, Request, Payload> = {
  poll(machine, [source, argument]): Payload {
    const refused = machine.target === "rcx1" && (source === Source.constant || source === Source.random);
    const value = refused ? undefined : readSource(machine, undefined, source, argument);
    return value === undefined && machine.target === "rcx1" ? undefined : littleEndian(value ?? MIN_INT);
  },
  versions: (machine, key) => (hasKey(key) ? versionsReply(machine.firmware.version) : undefined),
  battery: (machine) => littleEndian(machine.surroundings.batteryMillivolts()),
  memoryMap: (machine) => machine.memory.map().flatMap(bigEndian),
  readMemory,
  readDatalog({ memory }, [first, count]): Payload {
    const end = (first + count) * DATALOG_ENTRY_BYTES;
    return end > memory.datalog.length ? [] : [...memory.datalog.subarray(first * DATALOG_ENTRY_BYTES, end)];
  },
  deleteTasks: (machine) => deleteChunks(machine, "task"),
  deleteTask: (machine, [number]) => deleteChunks(machine, "task", number),
  deleteSubs: (machine) => deleteChunks(machine, "sub"),
  deleteSub: (machine, [number]) => deleteChunks(machine, "sub", number),
  beginTask: begin("task"),
  beginSub: begin("sub"),
  block(_, [sequence], { handler, tail }): Payload {
    const status = handler.download ? handler.download.accept(sequence, tail) : Status.noDownload;
    return status === undefined ? undefined : [status];
  },
  remote(machine, [high, low], { handler }): Payload {
    handler.remote.receive(machine, (high << 8) | low);
    return undefined;
  },
  deleteFirmware(_, key, { handler }): Payload {
    if (!hasKey(key)) return undefined;
    handler.returnToRom();
    return [];
  },
  beginFirmware: () => undefined,
  unlockFirmware: () => undefined,
};

const REQUEST_TABLE = dispatchTable<Request, Payload>(REQUESTS);
const COMMAND_TABLE = dispatchTable<undefined, unknown>(COMMANDS);

export class RequestHandler {
  download: Download | undefined;
  readonly remote: Remote = new Remote();

  constructor(
    readonly machine: Machine,
    readonly returnToRom: () => void,
  ) {}

  answer({ op, args }: Instruction, tail: readonly number[]): Payload {
    if (!isObeyed(op, this.machine.target, "request")) return undefined;
    const request = REQUEST_TABLE.get(op);
    if (request) return request(this.machine, args, { handler: this, tail });
    const result = COMMAND_TABLE.get(op)?.(this.machine, args, undefined);
    if (specOf(op).reply === "silent") return undefined;
    return Array.isArray(result) ? result : [];
  }
}
