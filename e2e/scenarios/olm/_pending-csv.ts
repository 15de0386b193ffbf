import { ago, type Lab, type Manifest, manifest } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

/** A CSV whose Deployment OLM has not made, because of one entry of its `requirementStatus`. */
export function pendingCsv(lab: Lab, namespace: string, name: string, deployment: string, unmet: Manifest) {
  const labels = { name: deployment };
  const containers = [{ name: 'manager', image: `registry.example/${deployment}:latest` }];
  const template = { metadata: { labels }, spec: { serviceAccountName: unmet.name, containers } };
  const deployments = [{ name: lab.name(deployment), spec: { selector: { matchLabels: labels }, template } }];
  return lab.apply(
    manifest('operators.coreos.com/v1alpha1/ClusterServiceVersion', namespace, name, {
      spec: {
        version: name.replace(/^.*?\.v/, ''),
        installModes: ['OwnNamespace', 'AllNamespaces'].map((type) => ({ type, supported: true })),
        install: { strategy: 'deployment', spec: { deployments } },
      },
      status: {
        phase: 'Pending',
        reason: 'RequirementsNotMet',
        message: "one or more requirements couldn't be found",
        lastTransitionTime: ago(30 * MINUTE),
        requirementStatus: [{ group: '', version: 'v1', ...unmet }],
      },
    }),
  );
}
