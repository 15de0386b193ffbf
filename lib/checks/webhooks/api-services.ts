import { mainImageOf } from '@/lib/discovery/names';
import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present } from '@/lib/text/collections';
import type { Check } from '../finding';
import { Link } from '../links';
import { readCallError } from './call-errors';
import { impactOf } from './impact';
import { inspections } from './inspection';
import { currentFailedCalls } from './repairs';

/** Up to Kubernetes 1.35, Available can be True while every request gets a 503: only a real GET tells. */
export const unavailableApis: Check = function* (model) {
  for (const inspection of inspections(model)) {
    const { backend, operator, apis } = inspection;
    const causes = [
      Link.backend(backend.key),
      ...(backend.service ? [Link.endpoints(backend.service.namespace, backend.service.name)] : []),
    ];
    const isExplained = causes.some((link) => model.isBroken(link));
    const hearsay = currentFailedCalls(model, inspection).filter(({ times, killed }) => killed || times >= 3);
    const failing = apis.flatMap(({ registration, reply: read }) => {
      const [reply, available] = [
        foundValue(read),
        registration.apiService && conditionOf(registration.apiService, 'Available'),
      ];
      return (reply ? !reply.reached : available?.status === 'False' || isExplained || hearsay.length > 0)
        ? [{ registration, reply, available }]
        : [];
    });
    const [first] = failing;
    if (!first) continue;
    const { registration, reply, available } = first;
    const isAdmitted = available?.status === 'False';
    const { why, advice } = readCallError(
      (isAdmitted && available.message) || reply?.detail || hearsay[0]?.cause || '',
    );
    const get = model.kubectl.run(undefined, 'get', '--raw', `/apis/${registration.name}`);
    const state = isAdmitted
      ? `is unavailable (${available.reason})`
      : reply
        ? `fails every request (${reply.status ?? 'no answer'}) although its APIService says Available`
        : isExplained
          ? 'cannot be served'
          : 'fails for its clients';
    yield {
      code: 'apiservice/unavailable',
      object: refOf(registration.object),
      operator,
      severity: 'critical',
      likely: !isExplained || (!reply && !isAdmitted),
      summary: `API ${registration.name} ${state}${isExplained ? '' : `: ${why}`}.`,
      impact: impactOf(model, backend),
      since: isAdmitted ? available.lastTransitionTime : reply ? undefined : hearsay[0]?.first,
      transient: true,
      onlyAsSymptom: isExplained,
      evidence: [
        reply && { source: `GET /apis/${registration.name}`, text: reply.detail, command: get },
        available && model.condition(registration.object, available),
        !reply && hearsay[0]?.evidence,
      ].filter(present),
      needs: causes,
      breaks: failing.map((each) => Link.api(each.registration.name)),
      fix: { summary: isExplained ? 'It comes back by itself once its backend does.' : advice, commands: [get] },
    };
  }
};

/** A cluster has one provider for each API, so a second product that needs it is left out while every check passes. */
export const displacedApis: Check = function* (model) {
  for (const operator of model.inventory.operators) {
    for (const { apiService: name, image } of operator.products.map(({ servesApi }) => servesApi).filter(present)) {
      const server = model.inventory.workloads
        .in(operator.namespace)
        .find((workload) => new RegExp(image).test(`${mainImageOf(workload)} ${workload.metadata.name}`));
      const apiService = model.view.find(Kinds.ApiService, undefined, name);
      const target = apiService?.spec.service;
      if (!server || !apiService || !target) continue;
      const behind =
        inspections(model).find(({ apis }) => apis.some(({ registration }) => registration.object === apiService))
          ?.backend.workloads ?? [];
      const isAnothers = target.namespace !== operator.namespace || (behind.length > 0 && !behind.includes(server));
      if (!isAnothers) continue;
      yield {
        code: 'apiservice/other-provider',
        object: refOf(apiService),
        operator,
        severity: 'warning',
        summary: `APIService ${name} points at Service ${target.namespace}/${target.name}, so requests meant for ${titleOf(server)} are answered by another product.`,
        evidence: [
          model.fact(apiService, `spec.service: ${target.namespace}/${target.name}`),
          model.fact(server, 'It is there to serve this API, and nothing sends it requests.'),
        ],
        fix: {
          summary: `A cluster has room for one provider of this API. Choose one and point the APIService at it; whatever relies on the other then stops working.`,
          commands: [model.kubectl.run(operator.namespace, 'get', 'services'), model.kubectl.on(apiService, 'edit')],
          edits: apiService,
        },
      };
    }
  }
};
