import type { Operator } from '@/lib/discovery/inventory';
import { domainOf } from '@/lib/discovery/names';
import type { CauseOf } from '@/lib/errors/cause';
import { Kinds, kindOfCrd } from '@/lib/snapshot/kinds';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Read } from '@/lib/snapshot/snapshot';
import type { Model } from '../model';

/** Gatekeeper starts its denial with `[constraint]`, and Kyverno lists `policy:` with its rules beneath. */
function policyNamesIn(detail: string): string[] {
  const names = detail.matchAll(
    /\[(?:denied by )?([a-z\d][a-z\d.-]*)\]|(?:^|\s)([a-z\d][a-z\d.-]*):\s+[a-z\d][\w.-]*:/g,
  );
  return [...names].flatMap(([, bracketed, listed]) => bracketed ?? listed ?? []);
}

function policyResourceOf(model: Model, operator: Operator | undefined, detail: string): KubeObject | undefined {
  const names = policyNamesIn(detail);
  if (!operator || names.length === 0) return undefined;
  // A policy engine may define kinds at run time, in a group of its own domain.
  const domains = operator.crdGroups.map(domainOf);
  const crds = model.view
    .list(Kinds.Crd)
    .items.filter(
      ({ spec }) =>
        /constraints|polic/i.test(`${spec.group} ${spec.names.kind}`) && domains.includes(domainOf(spec.group)),
    );
  return crds
    .flatMap((crd) => model.view.list(kindOfCrd(crd)).items)
    .find(({ metadata }) => names.includes(metadata.name));
}

/** What denied a request: a ValidatingAdmissionPolicy, a policy engine's resource, or else the webhook's configuration. */
export function refuserOf(
  model: Model,
  { webhook, policy, detail }: CauseOf<'denied'>,
): Read<KubeObject> & { operator?: Operator } {
  if (policy) return model.view.get(Kinds.AdmissionPolicy, undefined, policy);
  for (const { backend, operator } of model.inventory.backends) {
    const registration = backend.registrations.find(({ name }) => name === webhook);
    if (registration)
      return { state: 'found', value: policyResourceOf(model, operator, detail) ?? registration.object, operator };
  }
  // The registration may be out of scope or switched off, so its absence here proves nothing.
  return { state: 'not-collected' };
}
