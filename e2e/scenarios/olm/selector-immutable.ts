import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { atLatest, Olm, SUCCEEDED } from './_olm';

const NAME = 'cryostat-operator';
const [OLD, NEW] = [`${NAME}.v3.0.0`, `${NAME}.v3.0.1`];

export default scenario({
  title: "An upgrade changes the Deployment's selector, which is immutable",
  source: 'https://github.com/cryostatio/cryostat-operator/issues/942',
  async stage(lab) {
    const olm = await Olm.in(lab, NAME);
    const operator = await lab.operator({
      name: `${NAME}-controller-manager`,
      namespace: olm.namespace,
      crd: { group: 'operator.cryostat.io', kind: 'Cryostat' },
    });
    const reason = 'InstallComponentFailed';
    const message = `install strategy failed: Deployment.apps "${operator.name}" is invalid: spec.selector: Invalid value: v1.LabelSelector{MatchLabels:map[string]string{"app.kubernetes.io/name":"cryostat-operator", "control-plane":"controller-manager"}, MatchExpressions:[]v1.LabelSelectorRequirement(nil)}: field is immutable`;
    const failed = await olm.csv(NEW, operator, { phase: 'Failed', reason, message }, { replaces: OLD });
    const replacing = { phase: 'Replacing', reason: 'BeingReplaced', message: `being replaced by csv: ${NEW}` };
    const old = await olm.csv(OLD, operator, replacing);
    await Promise.all([olm.subscription(NAME, atLatest(NEW)), lab.warn(failed, reason, message)]);
    olm.once(
      async () => !(await lab.api.get(operator.object)),
      async () => {
        await Promise.all([lab.api.delete(old), lab.apply(operator.object)]);
        await olm.csv(NEW, operator, SUCCEEDED);
      },
    );
    return {
      roots: [{ code: 'olm/upgrade-stuck', object: refOf(failed), says: ['immutable'], fix: [/delete deployment/i] }],
      repair: 'suggested',
    };
  },
});
