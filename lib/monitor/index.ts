import type { Diagnosis } from '@/lib/engine/diagnose';
import { isUnread, type Read } from '@/lib/snapshot/snapshot';
import { InputError } from '@/lib/text/input-error';
import { readOnce } from './once';
import { connect } from './session';
import { diagnoseRecording, isRecording, type SourceOptions, settingsFrom, targetsOf } from './source';

/** One diagnosis of one cluster. It never falls back to the demo: a script must not mistake that for a verdict. */
export async function checkOnce(options: SourceOptions): Promise<Diagnosis> {
  if (isRecording(options)) return diagnoseRecording(options);
  const [target, another] = targetsOf(options);
  if (!target) throw new InputError('No kubeconfig was found. Name one with --kubeconfig, or use --from or --demo.');
  if (another) throw new InputError('A report is of one cluster. Choose it with a single --context.');
  return readOnce(await connect(target, options), settingsFrom(options), options.namespaces);
}

/** Whether the cluster answered, yet let nothing at all be read. */
export function readNothing({ model }: Diagnosis): boolean {
  const { cluster, collections } = model.view.snapshot;
  return cluster.source === 'live' && collections.every((collection) => isUnread(collection as Read<unknown>));
}

export { kubeconfigOf, snapshotFileOf } from './source';
