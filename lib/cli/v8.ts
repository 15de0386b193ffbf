import { setFlagsFromString } from 'node:v8';

// V8 reads each of these flags anew when it needs it. Others, such as --parallel-marking, crash it if they change.
const FLAGS = [
  // A stream of objects that are read once and dropped makes the heap grow far past what is kept. On a large cluster
  // these two save a quarter of the peak, for a sixth more processor time.
  '--semi-space-growth-factor=1',
  '--heap-growing-percent=35',
  // A minor collection then waits for no other thread, which a busy machine may be slow to run.
  '--no-parallel-scavenge',
  // The work is spread over thousands of functions, and optimising them took a quarter of the processor time.
  '--no-turbo-inlining',
  // Later versions of Node.js do not know this one.
  ...(process.versions.node.startsWith('20.') ? ['--interrupt-budget=400000'] : []),
];

/** V8's defaults suit a few hot loops, with memory and cores to spare. */
export function tuneForReading(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
