import type { Operator } from '@/lib/discovery/inventory';
import type { Csv } from '@/lib/snapshot/schemas/olm';
import { type Evidence, type Model, once } from '../model';
import { allCsvs } from './installs';

const AT_REST = ['Succeeded', 'Replacing', 'Deleting'];

/** A manifest that was never applied has no phase for a good reason. */
function isUnready({ status, metadata }: Csv): boolean {
  return status.phase ? !AT_REST.includes(status.phase) : metadata.uid !== undefined;
}

/** A broken CSV cycles through its phases, so it is timed from when it last left Succeeded. */
export function unreadySince({ status, metadata }: Csv): string | undefined {
  const afterSuccess = status.conditions.findLastIndex(({ phase }) => phase === 'Succeeded') + 1;
  return status.conditions[afterSuccess]?.lastTransitionTime ?? status.lastTransitionTime ?? metadata.creationTimestamp;
}

export function phaseEvidence(model: Model, csv: Csv): Evidence {
  const { phase = 'No phase', reason, message } = csv.status;
  return model.fact(csv, `${phase}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`);
}

/** The version that an unready CSV is to replace, and that OLM keeps until it succeeds. */
function predecessorOf(csv: Csv, { csvs = [] }: Operator): Csv | undefined {
  return csvs.find(
    (other) => other !== csv && (other.status.phase === 'Replacing' || other.metadata.name === csv.spec.replaces),
  );
}

/** CSVs that are short of Succeeded. `old` is the version that one is to replace. */
export const unreadyCsvs = once((model) =>
  allCsvs(model)
    .filter(({ csv }) => isUnready(csv))
    .map(({ csv, operator }) => ({ csv, operator, old: predecessorOf(csv, operator) })),
);
