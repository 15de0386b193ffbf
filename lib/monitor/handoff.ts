import { AsyncLocalStorage } from 'node:async_hooks';
import type * as Loaders from '@/lib/pages/loaders';
import type { Fleet } from './types';

/** What the server hands to the pages and routes for one request. */
export interface Visit {
  /** As much as this viewer may see. Unset for a static file. */
  fleet?: Fleet;
  loaders?: typeof Loaders;
  /** Who is signed in, where that is known. */
  user?: string;
  canSignOut?: boolean;
}

// Next.js bundles each route apart from the command line, so a module variable would not be shared.
const SLOT = Symbol.for('opvitals.visits');
const host = globalThis as { [SLOT]?: AsyncLocalStorage<Visit> };

/** Only code that runs for this request gets the visit, so no route can reach another viewer's fleet. */
export function handOver<T>(visit: Visit, handle: () => T): T {
  host[SLOT] ??= new AsyncLocalStorage();
  return host[SLOT].run(visit, handle);
}

export function currentVisit(): Visit {
  return host[SLOT]?.getStore() ?? {};
}

function required<T>(part: T | undefined): T {
  if (!part) throw new Error('No cluster is being monitored. Start the dashboard with `opvitals serve`.');
  return part;
}

export function currentFleet(): Fleet {
  return required(currentVisit().fleet);
}

export function loaders(): typeof Loaders {
  return required(currentVisit().loaders);
}
