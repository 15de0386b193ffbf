import type { Diagnosis } from '@/lib/engine/diagnose';
import { chartValueFor } from '@/lib/engine/permissions';
import type { Gap } from '@/lib/report/schema';
import { groupBy, present, unique } from '@/lib/text/collections';
import type { Moment, Source } from './moment';
import { SIGNAL_NAMES } from './tabs';

/** The RBAC rule, as YAML, for a permission such as `list, watch leases.coordination.k8s.io` or `get /metrics`. */
export function ruleFor(permission: string): string {
  const words = permission.split(/,? /);
  const target = words.pop() ?? '';
  const list = (items: string[]) => `[${items.map((item) => JSON.stringify(item)).join(', ')}]`;
  if (target.startsWith('/')) return `- nonResourceURLs: ${list([target])}\n  verbs: ${list(words)}`;
  const [resource = '', ...group] = target.split('.');
  // A watch is of no use without a list, and an object's YAML takes a get.
  const verbs = unique(words.includes('list') ? ['get', ...words] : words);
  return `- apiGroups: ${list([group.join('.')])}\n  resources: ${list([resource])}\n  verbs: ${list(verbs)}`;
}

function rulesFor(gaps: Gap[]): string[] {
  return unique(gaps.map(({ permission }) => permission).filter(present)).map(ruleFor);
}

/** The Helm chart's values that would grant what was refused. */
function chartValuesFor({ model }: Diagnosis): string[] {
  const refused = [...model.view.gaps.values()].filter(({ unread }) => unread.state === 'forbidden');
  const bySetting = groupBy(
    refused.map(({ request }) => request),
    (request) => chartValueFor([request])?.split('=')[0],
  );
  return [...bySetting.values()].map(chartValueFor).filter(present);
}

export function coveragePage({ requestsPerSecond }: Source, { report, diagnosis }: Moment) {
  return {
    gaps: report.gaps,
    rules: rulesFor(report.gaps),
    chartValues: diagnosis ? chartValuesFor(diagnosis) : [],
    requestsPerSecond: diagnosis && requestsPerSecond,
    namespaces: diagnosis?.model.view.snapshot.namespaces,
    unknowns: report.operators.flatMap(({ id, signals }) =>
      SIGNAL_NAMES.filter((signal) => signals[signal].status === 'unknown').map((signal) => ({
        operator: id,
        signal,
        summary: signals[signal].summary,
      })),
    ),
  };
}
