import type { Diagnosis } from '@/lib/engine/diagnose';
import { NAMES_ONLY } from '@/lib/errors/hints';
import { parseError } from '@/lib/errors/parse';
import { backendsNamedBy } from '@/lib/model/webhooks/failed-calls';
import type { Status } from '@/lib/report/schema';
import { statusOf } from '@/lib/report/status';
import { urls } from '@/lib/report/urls';
import { worstFirst } from './overview';
import { resourceHits } from './resource-hits';

export interface Hit {
  type: 'Webhook' | 'API' | 'Operator' | 'Kind' | 'Resource' | 'Finding' | 'Link';
  title: string;
  detail: string;
  status?: Status | 'none';
  href: string;
}

const MAX_HITS = 30;

/** The backends that a pasted error names, or whose names hold what was typed. */
function backendHits({ model, report }: Diagnosis, text: string, matches: (text: string) => boolean): Hit[] {
  const named = backendsNamedBy(model, parseError(text)).map(({ backend }) => backend);
  const words = new Set(text.toLowerCase().match(/[\w.-]+(?:\/v\w+)?/g));
  return model.inventory.backends.flatMap(({ backend, operator }): Hit[] => {
    const mentioned = backend.registrations.find(({ name }) => words.has(name) || matches(name));
    const isMeant = named.length > 0 ? named.includes(backend) : mentioned || words.has(backend.host);
    if (!isMeant) return [];
    const { type, name } = mentioned ?? backend.registrations[0];
    const cluster = report.cluster.id;
    return [
      {
        type: type === 'api' ? 'API' : 'Webhook',
        title: name,
        detail: operator ? `${operator.id}, at ${backend.key}` : `${backend.key}, which no operator owns`,
        status: report.operators.find(({ id }) => id === operator?.id)?.signals.webhooks.status,
        href: operator
          ? urls.operator(cluster, operator.id, { tab: 'webhooks' })
          : urls.clusterPage(cluster, 'webhooks'),
      },
    ];
  });
}

/** Finds operators, CRD kinds, custom resources, findings, and the webhook or API that an error names. */
export function search(diagnosis: Diagnosis, text: string): Hit[] {
  const { cluster, findings } = diagnosis.report;
  const operators = worstFirst(diagnosis.report.operators);
  const terms = text.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (...fields: string[]) => terms.every((term) => fields.join(' ').toLowerCase().includes(term));
  const ofOperators = operators
    .filter(({ id, title, aliases, crdGroups }) => matches(id, title, ...aliases, ...crdGroups))
    .map(
      ({ id, title, status }): Hit => ({
        type: 'Operator',
        title,
        detail: id,
        status,
        href: urls.operator(cluster.id, id),
      }),
    );
  if (terms.length === 0) return ofOperators.slice(0, MAX_HITS);

  const ofKinds = operators.flatMap(({ id, crdKinds, signals }) =>
    crdKinds
      .filter((kind) => matches(kind))
      .map(
        (title): Hit => ({
          type: 'Kind',
          title,
          detail: id,
          status: signals.reconcile.status,
          href: urls.operator(cluster.id, id, { tab: 'reconcile' }),
        }),
      ),
  );
  const ofFindings = findings
    .filter(({ id, title, headline, summary }) => matches(id, title, headline, summary))
    .map(
      (finding): Hit => ({
        type: 'Finding',
        title: finding.headline,
        detail: finding.summary,
        status: finding.severity === 'info' ? 'none' : statusOf(finding),
        href: urls.finding(cluster.id, finding),
      }),
    );
  const ofBackends = backendHits(diagnosis, text, matches);
  const isError = parseError(text).some(({ reason }) => !NAMES_ONLY.has(reason));
  if (isError) return [...ofBackends, ...ofFindings].slice(0, MAX_HITS);
  const resources = resourceHits(diagnosis, text, MAX_HITS);
  const ofResources = (exact: boolean) => resources.filter(({ isExact }) => isExact === exact).map(({ hit }) => hit);
  return [...ofOperators, ...ofKinds, ...ofResources(true), ...ofFindings, ...ofBackends, ...ofResources(false)].slice(
    0,
    MAX_HITS,
  );
}
