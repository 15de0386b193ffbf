import { NAMES_ONLY } from '@/lib/errors/hints';
import { decidingCause, hintFor, parseError } from '@/lib/errors/parse';
import { backingOf, destinationOf } from '@/lib/model/errors/destinations';
import { missingKindIn, servedKindOf } from '@/lib/model/errors/kinds';
import { kindNamed, objectsNamedBy } from '@/lib/model/errors/named-objects';
import type { ObservedError } from '@/lib/model/errors/observed';
import { knownSignature } from '@/lib/model/errors/streams';
import type { Evidence, Model } from '@/lib/model/model';
import { isCustomResource } from '@/lib/model/resources/listings';
import { backendsNamedBy, failedCallIn } from '@/lib/model/webhooks/failed-calls';
import { isReady, titleOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present } from '@/lib/text/collections';
import { excerpt } from '@/lib/text/words';

/** The end of an error, for a headline. */
export function gistOf(text: string): string {
  const cause = decidingCause(parseError(text));
  return excerpt(NAMES_ONLY.has(cause.reason) ? text.split(': ').slice(-2).join(': ') : cause.text, 50);
}

/** What the cluster says against the plain reading of an error, with what to do instead. */
function vetoOf(model: Model, error: ObservedError): { evidence: Evidence; advice: string } | undefined {
  const { type, reason } = decidingCause(error.causes);
  const missingKind = missingKindIn(error);
  const crd = missingKind && servedKindOf(model, missingKind).crd;
  if (crd && servedKindOf(model, missingKind).isServed)
    return {
      evidence: model.fact(crd, 'It serves that version.'),
      advice: 'The kind is served, so the operator has an old list of kinds. Restart it.',
    };
  if (failedCallIn(error.causes) && backendsNamedBy(model, error.causes).length === 0) {
    const evidence = { source: 'Webhook configurations and APIServices', text: 'None that was read has that name.' };
    return {
      evidence,
      advice:
        'No such webhook or API was found here. If the operator works on another cluster, look there. Otherwise check the health of the API server.',
    };
  }
  const [named] = reason === 'not-found' ? objectsNamedBy(model, error) : [];
  if (named?.read.state === 'found')
    return {
      evidence: model.fact(named.ref, 'It exists.'),
      advice: `${titleOf(named.ref)} exists, so the operator looks in another namespace, or its cache leaves that object out by a label selector. Check both.`,
    };
  const destination = type === 'net' ? destinationOf(model, error) : undefined;
  const service = destination?.type === 'service' ? foundValue(destination.read) : undefined;
  if (!service || !backingOf(model, service)?.pods.some(isReady)) return undefined;
  const advice = {
    'no-such-host':
      "The Service exists, so check the cluster's domain against the one in that name, and the cluster's DNS.",
    refused:
      'The Service has a ready pod, so check that its server listens on the target port, and on more than localhost.',
  }[reason as string];
  return advice ? { evidence: model.fact(service, 'It exists, and has a ready pod.'), advice } : undefined;
}

export function vetoesOf(model: Model, error: ObservedError): Evidence[] {
  return [vetoOf(model, error)?.evidence].filter(present);
}

/** For an object that the resource's spec names and the error misses, where it could not be looked up. */
function adviceOnReference(model: Model, { causes, about: [resource], operator }: ObservedError): string | undefined {
  const cause = decidingCause(causes);
  if (cause.type !== 'object' || cause.reason !== 'not-found' || !isCustomResource(resource)) return undefined;
  const reference = resource.references?.find(({ name }) => name === cause.target.name);
  const kind = reference && kindNamed(model, reference.type, operator);
  return (
    kind &&
    `If it is really gone, restore ${titleOf({ ...reference, kind: kind.kind })}, or correct the reference to it.`
  );
}

export function adviceFor(model: Model, error: ObservedError, text = error.text): string | undefined {
  return (
    vetoOf(model, error)?.advice ??
    (error.operator && knownSignature(error.operator, text)?.advice) ??
    hintFor(text)?.advice ??
    adviceOnReference(model, error)
  );
}
