// The passes, in order. None drops, repeats or reorders a reading, a wait or an effect that can be seen.
import { boundSharedVariables, privatiseVariables } from "./across-tasks.js";
import { applyRanges } from "./apply-ranges.js";
import { hoistInvariants, sinkComputations } from "./code-motion.js";
import { removeDeadCode } from "./dead-code.js";
import { expandOperations } from "./expand.js";
import { convertSelections, convertUntestedSelections, speculateSelections } from "./if-conversion.js";
import { markInterruptible } from "./interruptible.js";
import { threadJumps } from "./jump-threading.js";
import { countLoopsDown } from "./loops/count-down.js";
import { forgetFilledArrays } from "./loops/filled-arrays.js";
import { separateHeaders } from "./loops/shared-headers.js";
import { unrollLoops } from "./loops/unroll.js";
import { type Condition, optimising, type Pass, type Phase } from "./manager.js";
import { mergeHeads } from "./merge-heads.js";
import { trimOutputCommands } from "./outputs/commands.js";
import { dropUnusedPassing } from "./passing.js";
import { precomputeResults } from "./precompute.js";
import { propagate } from "./propagate.js";
import { retarget } from "./retarget.js";
import { simplifyFlow } from "./simplify-flow.js";
import { splitVariables } from "./split-variables.js";
import { placeTables } from "./tables/indirect.js";
import { computeLinearTables, searchTables } from "./tables/search.js";

const beforeExpansion: Condition = (_, form) => form === "source";

const SIMPLIFY_FLOW: Pass = { name: "simplify-flow", run: simplifyFlow };
const RETARGET: Pass = { name: "retarget", run: retarget };
const SPLIT_VARIABLES: Pass = { name: "split-variables", run: splitVariables };
const PROPAGATE: Pass = { name: "propagate", run: propagate };
const DEAD_CODE: Pass = { name: "dead-code", run: removeDeadCode };
const SINK: Pass = { name: "sink", run: sinkComputations };

/** The passes that feed each other, repeated to a fixed point. A new optimisation usually belongs here. */
const FIXED_POINT: Phase = {
  // This is a backstop: the range of a counter that is tested with `!=` can shrink by one in every round.
  maxRounds: 8,
  passes: [
    RETARGET,
    SPLIT_VARIABLES,
    PROPAGATE,
    DEAD_CODE,
    { name: "thread-jumps", run: threadJumps },
    SIMPLIFY_FLOW,
    { when: beforeExpansion, passes: [{ name: "if-convert", run: convertSelections }], cleanUp: SIMPLIFY_FLOW },
    { name: "precompute", run: precomputeResults },
    { name: "merge-heads", run: mergeHeads },
    SINK,
  ],
};

const SIMPLIFY: Phase = { when: optimising, passes: [SIMPLIFY_FLOW, FIXED_POINT] };

/** Fresh code keeps its branches whole for one round, until their tests are simplified and their clamps found. */
const SIMPLIFY_FRESH_CODE: Phase = {
  passes: [
    RETARGET,
    SPLIT_VARIABLES,
    PROPAGATE,
    DEAD_CODE,
    { name: "apply-ranges", run: (task) => applyRanges(task) },
    SIMPLIFY_FLOW,
    { passes: [{ name: "early-if-convert", run: convertUntestedSelections }], cleanUp: SIMPLIFY_FLOW },
    SINK,
    SIMPLIFY,
  ],
};

/** Works on operators and table accesses as the user wrote them. */
const SOURCE_LEVEL: Phase = {
  when: optimising,
  passes: [
    // Most of what lowering leaves is unused copies, and the analyses are much quicker without them.
    DEAD_CODE,
    SIMPLIFY_FLOW,
    SIMPLIFY_FRESH_CODE,
    { maxRounds: 3, passes: [{ name: "unroll", run: unrollLoops }], cleanUp: SIMPLIFY_FRESH_CODE },
    { name: "filled-arrays", run: forgetFilledArrays },
  ],
};

/** Replaces the operators and table accesses that the firmware lacks. */
const EXPANSION: Phase = {
  passes: [
    { name: "bound-shared", runOnAll: boundSharedVariables, when: optimising },
    { name: "linear-tables", run: computeLinearTables },
    { name: "place-tables", runOnAll: placeTables, when: (plan) => plan.target === "rcx2" && plan.spendsVariables },
    { name: "search-tables", run: searchTables },
    { name: "expand", run: expandOperations, produces: "expanded" },
  ],
  cleanUp: SIMPLIFY,
};

/** This comes late, because a loop that counts down no longer shows the range of its counter. */
const LOOPS: Phase = {
  passes: [
    { name: "hoist-invariants", run: hoistInvariants, when: (plan) => plan.spendsVariables },
    { name: "separate-headers", run: separateHeaders },
    { name: "count-down", run: countLoopsDown },
  ],
  cleanUp: SIMPLIFY,
};

export const OPTIMISATION: Phase = {
  passes: [
    SIMPLIFY_FLOW,
    { name: "privatise", runOnAll: privatiseVariables, when: optimising },
    { name: "mark-interruptible", run: markInterruptible },
    SOURCE_LEVEL,
    EXPANSION,
    { maxRounds: 3, passes: [{ name: "trim-passing", runOnAll: dropUnusedPassing }], cleanUp: SIMPLIFY },
    { name: "trim-outputs", runOnAll: trimOutputCommands, when: optimising },
    SIMPLIFY_FLOW,
    { when: optimising, passes: [LOOPS, { name: "speculate", run: speculateSelections }, SIMPLIFY_FLOW] },
    RETARGET,
  ],
};
