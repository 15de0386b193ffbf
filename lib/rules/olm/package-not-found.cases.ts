import { fires, quiet } from '@/lib/testing';
import { clusterCatalog, disconnect, extension, gadget, NO_PACKAGE, unsatisfiable, withOlm } from '@/lib/testing/olm';

const NAMESPACE = { kind: 'Namespace', metadata: { name: 'widgets' } };
const OLD_NOTHING = unsatisfiable(
  'gadget is mandatory',
  'gadget has a dependency without any candidates to satisfy it',
);
const NO_BUNDLES = 'Progressing=True/Retrying: no bundles found for package "gadget"';

export default [
  fires('olm/package-not-found', 'a misspelt name', gadget(NO_PACKAGE), {
    severity: 'critical',
    object: { name: 'gadget' },
    causedBy: [],
  }),
  fires(
    'olm/package-not-found',
    "an old OLM, which says so only in the Namespace's events",
    withOlm((f, olm) => {
      olm.subscribe('gadget');
      f.warn(NAMESPACE, 'ResolutionFailed', OLD_NOTHING);
    }),
    { confidence: 'likely' },
  ),
  fires(
    'olm/package-not-found',
    "or only in its catalog operator's log",
    withOlm((f, olm) => {
      olm.subscribe('gadget');
      const { pod } = f.operator('catalog', 'olm');
      f.log(
        `E0101 10:00:00.000000       1 queueinformer_operator.go:290] sync {"update" "widgets"} failed: ${OLD_NOTHING}`,
        { pod, times: 5 },
      );
    }),
    { evidence: [{ source: /Log of catalog-operator/ }] },
  ),
  quiet('olm/package-not-found', 'while its catalog is down', gadget(NO_PACKAGE, {}, disconnect), [
    'olm/catalog-unreachable',
    'olm/subscription-blocked',
  ]),
  quiet(
    'olm/package-not-found',
    'an event from before it installed',
    withOlm((f, olm) => {
      olm.subscription.status.lastUpdated = f.ago('5s');
      f.warn(NAMESPACE, 'ResolutionFailed', OLD_NOTHING.replaceAll('gadget', 'widget'));
    }),
  ),
  fires(
    'olm/package-not-found',
    'beneath a ClusterCatalog that serves nothing',
    (f) => {
      extension([NO_BUNDLES])(f);
      clusterCatalog('Serving=False/Unavailable', 'Progressing=True/Retrying: manifest unknown')(f);
    },
    { causedBy: ['olm/catalog-unreachable'] },
  ),
];
