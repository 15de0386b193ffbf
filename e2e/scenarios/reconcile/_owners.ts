import type { Manifest } from '@/e2e/lab';

/** The metadata of an object that this resource controls. */
export function ownedBy({ apiVersion, kind, metadata: { name, uid } }: Manifest): Manifest {
  return { ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] };
}
