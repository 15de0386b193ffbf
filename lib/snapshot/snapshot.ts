import type { ObjectChange } from './changes';
import type { OperatorSummary } from './operator-summary';
import type { Recurrence } from './recurrence';
import type { KubeObject } from './schemas/common';
import type { Sightings } from './sightings';

/** Why we do not know. None of these may ever support "it is missing" or "it is fine". */
export interface Unread {
  state: 'forbidden' | 'failed' | 'not-collected';
  detail?: string;
}

export type Read<T> = { state: 'found'; value: T } | { state: 'absent' } | Unread;

/** The answer to one query: a kind, narrowed by namespace, and by name or labels. */
export interface Collection {
  kind: string;
  namespace?: string;
  name?: string;
  selector?: string;
  state: Read<unknown>['state'];
  detail?: string;
  /** May hold some objects even when the state says that they are not all. */
  items: KubeObject[];
  /** Since when the watch has been unbroken. Unset while it is down, and in a dump. */
  watchedSince?: string;
}

export interface Probed<T> {
  at: string;
  read: Read<T>;
}

export interface Restart {
  at: string;
  namespace: string;
  pod: string;
  container: string;
  podUid?: string;
  /** How far its restartCount rose, and to what. */
  count: number;
  total?: number;
  /** Set where nobody watched several restarts: they came after this. */
  from?: string;
  reason?: string;
  exitCode?: number;
}

export interface LockObservation {
  firstSeen: string;
  /** By our clock, when the record was last seen to change. */
  changedAt?: string;
  /** The term that was running at first sight. */
  firstTerm?: { at: string; holder: string };
  handovers: { at: string; holder: string }[];
}

/** An operator with custom resource kinds, as it last was. */
export interface SeenOperator {
  id: string;
  /** Its controller. */
  workload: { kind: string; namespace: string; name: string };
  crdGroups: string[];
  lastSeen: string;
}

/** What takes time to see. Checks have no memory, so the monitor writes it down here, bounded. */
export interface Observations {
  since: string;
  locks: Record<string, LockObservation>;
  restarts: Restart[];
  /** Recent changes of `metadata.generation`, by object, and of the time of its last transition. */
  rewrites: Record<string, { at: string; generation: number }[]>;
  /** When a state with no timestamp of its own was first seen. Unset in a one-shot run. */
  firstSeen?: Record<string, string>;
  /** The operators that earlier readings had, whether or not they are still there. */
  operators?: SeenOperator[];
  /** When each recent problem was seen, to tell one that comes and goes. Unset in a one-shot run. */
  recurrences?: Record<string, Recurrence>;
  /** Unset in a one-shot run. */
  sightings?: Sightings;
  /** The latest changes to operators' objects. Unset in a one-shot run. */
  changes?: ObjectChange[];
  /** By object, the time of its last write that was compared. Such a write changed nothing unless `changes` has it. */
  comparedUntil?: Record<string, string>;
}

export interface ClusterInfo {
  id: string;
  name: string;
  source: 'live' | 'dump' | 'demo';
  /** The kubeconfig context, for the commands that we suggest. */
  context?: string;
}

/** Everything that we know about a cluster at one moment, as plain data. */
export interface Snapshot {
  cluster: ClusterInfo;
  asOf: string;
  /** Taking a dump lasts minutes: `asOf` is when it began, and this is when it ended. */
  capturedUntil?: string;
  /** In a snapshot file: the grace that it was evaluated with, and so is evaluated with again unless another is given. */
  graceMs?: number;
  /** Set while the connection is lost: why. */
  lost?: string;
  /** Set with `-n`: only these namespaces are evaluated. */
  namespaces?: string[];
  collections: Collection[];
  probes: Record<string, Probed<unknown>>;
  observations?: Observations;
  /** Set where it was cut to what one viewer may read: the operators that they are told of. What it lacks is forbidden. */
  summaries?: OperatorSummary[];
  /** Set for a dump that could not be read to its end: which archive or folder, and why. */
  incomplete?: string;
  /** Files of a dump that could not be read, and what its collector masked. */
  problems: { what: string; why: string; isMasked?: boolean }[];
}

export function foundValue<T>(read: Read<T>): T | undefined {
  return read.state === 'found' ? read.value : undefined;
}

/** Not merely left out of a dump, or past a cap. */
export function isRefused(read: { state: string } | undefined): read is Unread {
  return read?.state === 'forbidden' || read?.state === 'failed';
}

/** What a probe gives under `--no-probes`. Snapshot files hold it, so its words stay. */
export const TURNED_OFF: Unread = { state: 'not-collected', detail: 'turned off by --no-probes' };

/** What a restricted viewer gets for a read that opvitals itself may have made. */
export const NOT_PERMITTED: Unread = { state: 'forbidden', detail: 'you may not read it' };

export function isTurnedOff(read: { state: string; detail?: string } | undefined): boolean {
  return read?.state === TURNED_OFF.state && read.detail === TURNED_OFF.detail;
}

export function isUnread(read: Read<unknown>): read is Unread {
  return read.state !== 'found' && read.state !== 'absent';
}

/** Whether a live cluster was read once, as by `check`, and not watched. */
export function isOneShot({ observations }: Snapshot): boolean {
  return Boolean(observations && !observations.firstSeen);
}
