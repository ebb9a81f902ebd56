// How running firmware answers the host.
import { equalBytes, littleEndian } from "../../../common/bytes.js";
import { CHUNK_COUNTS, DATALOG_ENTRY_BYTES, MIN_INT, Source } from "../../../compiler/bytecode/machine.js";
import { type Args, type Instruction, type OpsWith, specOf } from "../../../compiler/bytecode/opcodes.js";
import { ROM_KEY, Status } from "../../protocol/frame.js";
import {
  MAX_READ_BYTES,
  MEMORY_MAP_ADDRESS,
  NEXT_INSTRUCTION_ADDRESSES,
  VARIABLES_ADDRESSES,
} from "../../protocol/ram.js";
import { COMMANDS } from "./commands.js";
import { Download } from "./download.js";
import { dispatchTables, type Handler, type Handlers } from "./handlers.js";
import type { Machine } from "./machine.js";
import type { ChunkKind } from "./memory.js";
import { Remote } from "./remote.js";
import { type Payload, versionsReply } from "./rom.js";
import { readSource } from "./sources.js";

interface RequestContext {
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

function begin(kind: ChunkKind): Handler<Args<"beginTask">, RequestContext, Payload> {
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
  const ram = new Uint8Array(0x10000 + MAX_READ_BYTES);
  const positions = tasks.map((task) => (task.chunk ? memory.addressOf(task.chunk) + task.address : 0));
  ram.set([...variables].flatMap(bigEndian), VARIABLES_ADDRESSES[firmware]);
  ram.set(memory.map().flatMap(bigEndian), MEMORY_MAP_ADDRESS);
  ram.set(positions.flatMap(bigEndian), NEXT_INSTRUCTION_ADDRESSES);
  ram.set(memory.contents(), memory.start);
  return [...ram.subarray(address, address + count)];
}

const REQUESTS: Handlers<OpsWith<{ rcx2: "request" }>, RequestContext, Payload> = {
  poll(machine, [source, argument]): Payload {
    const refused = machine.target === "rcx1" && (source === Source.constant || source === Source.random);
    const value = refused ? undefined : readSource(machine, undefined, source, argument);
    return value === undefined && machine.target === "rcx1" ? undefined : littleEndian(value ?? MIN_INT);
  },
  versions: (machine, key) => (equalBytes(key, ROM_KEY) ? versionsReply(machine.firmware) : undefined),
  battery: (machine) => littleEndian(machine.peripherals.batteryMillivolts()),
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
    if (!equalBytes(key, ROM_KEY)) return undefined;
    handler.returnToRom();
    return [];
  },
  beginFirmware: () => undefined,
  unlockFirmware: () => undefined,
};

const REQUEST_TABLES = dispatchTables<RequestContext, Payload>(REQUESTS, "request");
const COMMAND_TABLES = dispatchTables<undefined, unknown>(COMMANDS, "request");

export class RequestHandler {
  download: Download | undefined;
  readonly remote: Remote = new Remote();

  constructor(
    readonly machine: Machine,
    readonly returnToRom: () => void,
  ) {}

  answer({ op, args }: Instruction, tail: readonly number[]): Payload {
    const { machine } = this;
    const command = COMMAND_TABLES[machine.target].get(op);
    if (!command) return REQUEST_TABLES[machine.target].get(op)?.(machine, args, { handler: this, tail });
    const result = command(machine, args, undefined);
    if (specOf(op).reply === "none") return undefined;
    return Array.isArray(result) ? result : [];
  }
}
