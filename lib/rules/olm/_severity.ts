import type { Operator } from '@/lib/discovery/inventory';
import { isRunning } from '@/lib/model/olm/installs';
import type { Severity } from '../rule';

/** An operator that runs loses only its upgrades. */
export function severityFor(...operators: (Operator | undefined)[]): Severity {
  return operators.some((operator) => operator && !isRunning(operator)) ? 'critical' : 'warning';
}
