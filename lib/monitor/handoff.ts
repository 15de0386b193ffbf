import type { Fleet } from './types';

// Next.js bundles each route apart from the command line, so a module variable would not be shared.
const SLOT = Symbol.for('opvitals.fleet');
const host = globalThis as { [SLOT]?: Fleet };

export function handOver(fleet: Fleet): void {
  host[SLOT] = fleet;
}

export function currentFleet(): Fleet {
  const fleet = host[SLOT];
  if (!fleet) throw new Error('No cluster is being monitored. Start the dashboard with `opvitals serve`.');
  return fleet;
}
