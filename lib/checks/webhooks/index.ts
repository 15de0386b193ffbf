import type { Check, SignalChecks } from '../finding';
import { Link } from '../links';
import { displacedApis, unavailableApis } from './api-services';
import { baseline } from './baseline';
import { anotherAnswers, proxiedCalls } from './detours';
import { emptyServices, noReadyEndpoint } from './empty-service';
import { witnessedFailures } from './hearsay';
import { asOutage, type BackendCheck } from './impact';
import { inspections } from './inspection';
import { foreignPods, notServing } from './listeners';
import { meshInTheWay } from './mesh';
import { networkBetween, networkPolicy } from './network';
import { handlerPanics } from './panics';
import { portMismatch, serviceMissing } from './service';
import { blameSwitch } from './switches';

/** The hops of a call, nearest to the API server first. The first that is broken is the backend's one finding. */
const HOPS: BackendCheck[] = [
  serviceMissing,
  portMismatch,
  noReadyEndpoint,
  foreignPods,
  notServing,
  networkPolicy,
  meshInTheWay,
  anotherAnswers,
  proxiedCalls,
  networkBetween,
];

const NOBODY_THERE = /^webhook\/(service-missing|port-mismatch|not-listening)$/;

const brokenHops: Check = function* (model) {
  for (const inspection of inspections(model)) {
    const fault = HOPS.reduce<ReturnType<BackendCheck>>((found, hop) => found ?? hop(model, inspection), undefined);
    // For an aggregated API, the finding that it is unavailable says the same.
    const isSaidElsewhere =
      fault?.code === 'webhook/no-ready-endpoint' &&
      inspection.backend.registrations.every(({ type }) => type === 'api');
    if (!fault || isSaidElsewhere) continue;
    const { backend } = inspection;
    yield asOutage(
      model,
      inspection,
      NOBODY_THERE.test(fault.code)
        ? { ...blameSwitch(model, backend, fault), breaks: [Link.listener(backend.key)] }
        : fault,
    );
  }
};

const unexplainedFailures: Check = function* (model) {
  for (const inspection of inspections(model)) {
    const fault = model.isBroken(Link.backend(inspection.backend.key))
      ? undefined
      : (handlerPanics(model, inspection) ?? witnessedFailures(model, inspection));
    if (fault) yield asOutage(model, inspection, fault);
  }
};

export const webhooks: SignalChecks = {
  checks: [emptyServices, brokenHops, unexplainedFailures, unavailableApis, displacedApis],
  baseline,
};
