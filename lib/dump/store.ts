import { createHash } from 'node:crypto';
import { type Kind, Kinds, project } from '@/lib/snapshot/kinds';
import { keyOf, type Ref } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { Clock } from './clock';
import { kindsOf, type Raw, record, type Type } from './kinds';
import type { Place } from './layouts';
import { markMasked, restoreEmpty } from './masks';
import { normalise } from './normalise';

/** A parsed string is a slice that keeps the whole text of its file alive, and a copy does not. */
function detached<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

/** The objects of a dump, projected on arrival, each once. */
export class Store {
  readonly clock = new Clock();
  /** How many objects were met, of any kind. */
  met = 0;
  /** Whether any object bears the marks of an API server, as a manifest does not. */
  isFromCluster = false;
  /** What the collector masked or left out of the objects that it saved. */
  readonly masked = new Set<string>();
  private readonly shelves = new Map<string, { kind: Kind; objects: Map<string, KubeObject> }>();

  get kinds(): Kind[] {
    return [...this.shelves.values()].map(({ kind }) => kind);
  }

  /** Returns the kinds that it counts as, and its namespace. The place gives one to an object that names none. */
  add(type: Type, source: Raw, place: Place): { kinds: Kind[]; namespace?: string } {
    this.met += 1;
    restoreEmpty(source);
    this.clock.see(type.kind, source);
    const metadata = record(source.metadata);
    this.isFromCluster ||= Boolean(metadata.uid || metadata.creationTimestamp);
    const own = metadata.namespace ? String(metadata.namespace) : place.namespace;
    const kinds = kindsOf(type, own !== undefined);
    const namespace = (kinds[0]?.namespaced ?? own) ? (own ?? 'default') : undefined;
    // Rancher's collector takes the keys out of a Secret, which would then read as one that holds no certificate.
    const isKept = kinds.length > 0 && !(type.kind === 'Secret' && place.layout === 'rancher');
    const raw = isKept && normalise(type.kind, { ...source, metadata: { ...metadata, namespace } });
    const masked = raw && markMasked(type.kind, raw, place);
    if (masked) this.masked.add(masked);
    for (const kind of raw ? kinds : []) {
      const object = project(kind, raw as Raw);
      // What one kind leaves out, such as a copied CSV, is of no use as a custom resource either.
      if (!object) break;
      this.keep(kind, object);
    }
    return { kinds, namespace: namespace && detached(namespace) };
  }

  has(ref: Ref): boolean {
    return this.shelves.get(ref.kind)?.objects.has(keyOf(ref)) ?? false;
  }

  all<T extends KubeObject>(kind: Kind<T>): T[] {
    return this.withId(kind.id) as T[];
  }

  withId(kindId: string): KubeObject[] {
    return [...(this.shelves.get(kindId)?.objects.values() ?? [])];
  }

  /** The same for every colleague, however the dump was packed. */
  clusterId(): string {
    const system = this.all(Kinds.Namespace).find(({ metadata }) => metadata.name === 'kube-system')?.metadata.uid;
    if (system && /^[\w-]{1,64}$/.test(system)) return system;
    const lines = this.kinds.flatMap((kind) =>
      this.all(kind).map((object) => `${keyOf(object)} ${object.metadata.uid} ${object.metadata.resourceVersion}`),
    );
    return createHash('sha256').update(lines.sort().join('\n')).digest('hex').slice(0, 32);
  }

  private keep(kind: Kind, object: KubeObject): void {
    const shelf = this.shelves.get(kind.id) ?? { kind, objects: new Map<string, KubeObject>() };
    this.shelves.set(kind.id, shelf);
    // A copy without a version is a manifest, and yields to what the cluster said.
    const versionOf = ({ metadata }: KubeObject) => Number(metadata.resourceVersion) || 0;
    const before = shelf.objects.get(keyOf(object));
    if (before && versionOf(before) >= versionOf(object)) return;
    const copy = detached(object);
    shelf.objects.set(keyOf(copy), copy);
  }
}
