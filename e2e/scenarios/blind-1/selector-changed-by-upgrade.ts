import { refTo, scenario } from '@/e2e/lab';
import { atLatest, Olm } from '../olm/_olm';

export default scenario({
  title: "An OLM upgrade changes the selector of the operator's own Deployment",
  source: 'https://github.com/redhat-cop/namespace-configuration-operator/issues/128',
  async stage(lab) {
    const name = 'namespace-configuration-operator';
    const olm = await Olm.in(lab, name);
    const operator = await lab.operator({
      name: `${name}-controller-manager`,
      namespace: olm.namespace,
      image: `quay.io/redhat-cop/${name}:v1.2.2`,
      crd: { group: 'config.redhatcop.example.io', kind: 'NamespaceConfig', versions: ['v1alpha1'] },
    });
    const [from, to] = [`${name}.v1.2.2`, `${name}.v1.2.3`];
    await olm.csv(from, operator, {
      phase: 'Replacing',
      reason: 'BeingReplaced',
      message: `being replaced by csv: ${to}`,
    });
    const message = `install strategy failed: Deployment.apps "${operator.name}" is invalid: spec.selector: Invalid value: v1.LabelSelector{MatchLabels:map[string]string{"control-plane":"${name}"}, MatchExpressions:[]v1.LabelSelectorRequirement(nil)}: field is immutable`;
    const labels = { 'control-plane': name };
    const spec = {
      replicas: 1,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: operator.podSpec },
    };
    const install = { strategy: 'deployment', spec: { deployments: [{ name: operator.name, spec }] } };
    const csv = await olm.csv(
      to,
      operator,
      { phase: 'Failed', reason: 'InstallComponentFailed', message },
      { replaces: from, install },
    );
    await operator.patch({ metadata: { labels: { 'olm.owner': from } } });
    await lab.warn(csv, 'InstallComponentFailed', message);
    await olm.plan('install-h7zqp', [to], { phase: 'Complete' });
    await olm.subscription(name, {
      ...atLatest(to),
      installPlanRef: { name: 'install-h7zqp', namespace: olm.namespace },
    });
    return {
      roots: [{ object: operator.ref, alsoAt: [refTo(csv)], says: [/selector/i, /immutable|cannot (be )?change/i] }],
    };
  },
});
