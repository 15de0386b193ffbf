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
import { currentWitnesses } from './repairs';

/** Up to Kubernetes 1.35, Available can be True while every request gets a 503: only a real GET tells. */
export const unavailableApis: Check = function* (scene) {
  for (const inspection of inspections(scene)) {
    const { backend, operator, apis } = inspection;
    const causes = [
      Link.backend(backend.key),
      ...(backend.service ? [Link.endpoints(backend.service.namespace, backend.service.name)] : []),
    ];
    const isExplained = causes.some((link) => scene.isBroken(link));
    const hearsay = currentWitnesses(scene, inspection).filter(({ times, killed }) => killed || times >= 3);
    const failing = apis.flatMap(({ caller, reply: read }) => {
      const [reply, available] = [foundValue(read), caller.apiService && conditionOf(caller.apiService, 'Available')];
      return (reply ? !reply.reached : available?.status === 'False' || isExplained || hearsay.length > 0)
        ? [{ caller, reply, available }]
        : [];
    });
    const [first] = failing;
    if (!first) continue;
    const { caller, reply, available } = first;
    const isAdmitted = available?.status === 'False';
    const { why, advice } = readCallError(
      (isAdmitted && available.message) || reply?.detail || hearsay[0]?.cause || '',
    );
    const get = scene.kubectl.run(undefined, 'get', '--raw', `/apis/${caller.name}`);
    const state = isAdmitted
      ? `is unavailable (${available.reason})`
      : reply
        ? `fails every request (${reply.status ?? 'no answer'}) although its APIService says Available`
        : isExplained
          ? 'cannot be served'
          : 'fails for its clients';
    yield {
      code: 'apiservice/unavailable',
      object: refOf(caller.object),
      operator,
      severity: 'critical',
      likely: !isExplained || (!reply && !isAdmitted),
      summary: `API ${caller.name} ${state}${isExplained ? '' : `: ${why}`}.`,
      impact: impactOf(scene, backend),
      since: isAdmitted ? available.lastTransitionTime : reply ? undefined : hearsay[0]?.first,
      transient: true,
      onlyAsSymptom: isExplained,
      evidence: [
        reply && { source: `GET /apis/${caller.name}`, text: reply.detail, command: get },
        available && scene.condition(caller.object, available),
        !reply && hearsay[0]?.evidence,
      ].filter(present),
      needs: causes,
      breaks: failing.map((each) => Link.api(each.caller.name)),
      fix: { summary: isExplained ? 'It comes back by itself once its backend does.' : advice, commands: [get] },
    };
  }
};

/** A cluster has one provider for each API, so a second product that needs it is left out while every check passes. */
export const displacedApis: Check = function* (scene) {
  for (const operator of scene.inventory.operators) {
    for (const { apiService: name, image } of operator.products.map(({ servesApi }) => servesApi).filter(present)) {
      const server = scene.inventory.workloads
        .in(operator.namespace)
        .find((workload) => new RegExp(image).test(`${mainImageOf(workload)} ${workload.metadata.name}`));
      const apiService = scene.view.find(Kinds.ApiService, undefined, name);
      const target = apiService?.spec.service;
      if (!server || !apiService || !target) continue;
      const behind =
        inspections(scene).find(({ apis }) => apis.some(({ caller }) => caller.object === apiService))?.backend
          .workloads ?? [];
      const isAnothers = target.namespace !== operator.namespace || (behind.length > 0 && !behind.includes(server));
      if (!isAnothers) continue;
      yield {
        code: 'apiservice/other-provider',
        object: refOf(apiService),
        operator,
        severity: 'warning',
        summary: `APIService ${name} points at Service ${target.namespace}/${target.name}, so requests meant for ${titleOf(server)} are answered by another product.`,
        evidence: [
          scene.fact(apiService, `spec.service: ${target.namespace}/${target.name}`),
          scene.fact(server, 'It is there to serve this API, and nothing sends it requests.'),
        ],
        fix: {
          summary: `A cluster has room for one provider of this API. Choose one and point the APIService at it; whatever relies on the other then stops working.`,
          commands: [scene.kubectl.run(operator.namespace, 'get', 'services'), scene.kubectl.on(apiService, 'edit')],
          edits: apiService,
        },
      };
    }
  }
};
