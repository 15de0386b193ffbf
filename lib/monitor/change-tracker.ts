import { differencesOf } from '@/lib/model/changes/differences';
import { joined } from '@/lib/model/changes/fields';
import { objectsOfOperator, ROUTINE_KINDS } from '@/lib/model/changes/objects';
import { creationOf, newestCertificateIn, renewalOf } from '@/lib/model/changes/remembered';
import { currentRevisionOf, rolloutOf } from '@/lib/model/changes/revisions';
import { templateDifferences } from '@/lib/model/changes/templates';
import { editOf, shortTitleOf, type Write, writesTo } from '@/lib/model/changes/writes';
import { atHand, type Model } from '@/lib/model/model';
import { isWorkload } from '@/lib/model/pods/owners';
import { SAME_WRITE_MS } from '@/lib/model/thresholds';
import type { ObjectChange } from '@/lib/snapshot/changes';
import { Kinds, KNOWN_KINDS } from '@/lib/snapshot/kinds';
import { keyOf, refOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import type { Observations, Snapshot } from '@/lib/snapshot/snapshot';
import { View } from '@/lib/snapshot/view';
import { groupBy, mapInSteps } from '@/lib/text/collections';
import { MINUTE, toMs } from '@/lib/text/time';

export const MAX_WATCHED_CHANGES = 500;
/** The same change to one object is routine once it has come this often, each time within `ROUTINE_GAP_MS` of the last. */
const TIMES_TO_BE_ROUTINE = 5;
const ROUTINE_GAP_MS = 10 * MINUTE;

interface Tracked {
  object: KubeObject;
  operator: string;
  /** A workload as it was when its revision last changed. */
  rolledOut?: Workload;
  /** The time of its last write that was compared. */
  comparedUntil?: string;
}

const kindsNamed = groupBy(KNOWN_KINDS, ({ kind }) => kind);

/** The write that a reading shows and the one before did not. A write that only removes fields leaves no entry. */
function writeBetween(before: KubeObject, after: KubeObject): Write | undefined {
  const known = writesTo(before);
  return writesTo(after).findLast(({ at, by }) => !known.some((write) => write.at === at && write.by === by));
}

/** Notes how operators' objects differ from one reading to the next. It holds the objects that the reader holds anyway. */
export class ChangeTracker {
  private tracked = new Map<string, Tracked>();
  private changes: ObjectChange[] = [];
  private readonly repeats = new Map<string, { times: number; at: number }>();
  private lists = new Set<KubeObject[]>();
  private isOutdated = true;
  private firstSeen?: number;
  private lastSeen = Number.NaN;

  /** Takes over what an earlier run saw, oldest first. */
  restore(changes: ObjectChange[]): void {
    this.changes = changes;
  }

  observations(): Pick<Observations, 'changes' | 'comparedUntil'> {
    const compared = [...this.tracked].flatMap(([key, { comparedUntil }]) =>
      comparedUntil ? [[key, comparedUntil]] : [],
    );
    return { changes: this.changes, comparedUntil: Object.fromEntries(compared) };
  }

  /** Before an evaluation, so that a fault and the change before it show together. */
  compare(snapshot: Snapshot): void {
    if (snapshot.lost) return;
    const { asOf, collections } = snapshot;
    // A collection keeps its array until it changes.
    const changed = new Set(collections.filter(({ items }) => !this.lists.has(items)).map(({ kind }) => kind));
    this.lists = new Set(collections.map(({ items }) => items));
    const sighting = { at: asOf, ...(toMs(asOf) - this.lastSeen > SAME_WRITE_MS && { atIs: 'at-latest' as const }) };
    this.lastSeen = toMs(asOf);
    this.isOutdated ||= KNOWN_KINDS.some(({ id, kind }) => changed.has(id) && !ROUTINE_KINDS.includes(kind));

    const view = new View(snapshot);
    for (const [key, entry] of this.tracked) {
      const { kind, metadata } = entry.object;
      const kinds = kindsNamed.get(kind) ?? [];
      if (!kinds.some(({ id }) => changed.has(id))) continue;
      const reads = kinds.map((each) => view.get(each, metadata.namespace, metadata.name));
      const current = reads.find((read) => read.state === 'found')?.value;
      if (current) this.seeVersion(entry, current, sighting);
      else if (reads.some(({ state }) => state === 'absent')) {
        this.tracked.delete(key);
        const what = `${shortTitleOf(entry.object)} deleted`;
        // OLM deletes the old CSV at the end of every upgrade.
        if (!view.known(Kinds.Csv).some(({ spec }) => kind === Kinds.Csv.kind && spec.replaces === metadata.name))
          this.note(entry, { ...sighting, object: refOf(entry.object), type: 'deletion', what });
      }
    }
  }

  /** After an evaluation, which says whose each object is. It pauses after each operator. */
  *track(model: Model): Generator<void> {
    if (!this.isOutdated || model.view.snapshot.lost) return;
    this.isOutdated = false;
    this.firstSeen ??= model.now;
    const owned = yield* mapInSteps(model.inventory.operators, (operator) => ({
      operator,
      objects: objectsOfOperator(model, atHand(model), operator),
    }));
    const next = new Map<string, Tracked>();
    for (const { operator, objects } of owned)
      for (const object of objects) {
        const key = keyOf(object);
        if (next.has(key)) continue;
        const known = this.tracked.get(key);
        const entry = {
          ...(known ?? { object, rolledOut: isWorkload(object) ? object : undefined }),
          operator: operator.id,
        };
        next.set(key, entry);
        const creation = known ? undefined : creationOf(object, operator);
        const isNoted = ({ at, type, object: ref }: ObjectChange) =>
          at === creation?.at && type === creation.type && keyOf(ref) === key;
        if (creation && toMs(creation.at) >= this.firstSeen && !this.changes.some(isNoted)) this.note(entry, creation);
      }
    this.tracked = next;
  }

  private seeVersion(entry: Tracked, after: KubeObject, sighting: Write): void {
    const before = entry.object;
    // Two watches can deliver one object, each at its own pace.
    if (after === before || Number(after.metadata.resourceVersion) <= Number(before.metadata.resourceVersion)) return;
    entry.object = after;
    const write = writeBetween(before, after);
    entry.comparedUntil = write?.at ?? entry.comparedUntil;
    if (isWorkload(after)) this.seeRevision(entry, after, sighting);

    const certificate = newestCertificateIn(after);
    const parts = differencesOf(before, after);
    if (certificate && certificate.fingerprint !== newestCertificateIn(before)?.fingerprint)
      this.note(entry, renewalOf(after, certificate, write ?? sighting));
    else if (parts?.length)
      this.note(entry, { ...(write ?? sighting), object: refOf(after), type: 'edit', what: joined(parts) });
    else if (!parts && write) this.note(entry, editOf(after, write));
  }

  /** A rollout begins when the controller gives the template a revision, which it does not while it is paused. */
  private seeRevision(entry: Tracked, after: Workload, sighting: Write): void {
    const before = entry.rolledOut;
    if (!before || currentRevisionOf(before) === currentRevisionOf(after)) return;
    entry.rolledOut = after;
    if (!currentRevisionOf(before) && after.metadata.generation === 1) return;
    const write = writeBetween(before, after);
    const when =
      write && ('atIs' in sighting || toMs(sighting.at) - toMs(write.at) <= SAME_WRITE_MS) ? write : sighting;
    const parts = templateDifferences(before.spec.template, after.spec.template);
    this.note(entry, { ...rolloutOf(after, when.at, parts), ...when });
  }

  private note({ operator }: Tracked, change: ObjectChange): void {
    for (const [key, { at }] of this.repeats) if (this.lastSeen - at > ROUTINE_GAP_MS) this.repeats.delete(key);
    const key = `${keyOf(change.object)} ${change.type === 'renewal' ? change.type : change.what}`;
    const times = (this.repeats.get(key)?.times ?? 0) + 1;
    this.repeats.set(key, { times, at: this.lastSeen });
    if (times <= TIMES_TO_BE_ROUTINE)
      this.changes = [...this.changes, { ...change, operator }].slice(-MAX_WATCHED_CHANGES);
  }
}
