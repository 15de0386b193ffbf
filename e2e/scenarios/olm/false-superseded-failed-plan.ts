import { scenario } from '@/e2e/lab';
import { condition, Olm } from './_olm';

export default scenario({
  title: 'A failed duplicate InstallPlan lingers beside the one that installed the operator',
  source: 'https://github.com/integr8ly/integreatly-operator/pull/1609',
  async stage(lab) {
    const olm = await Olm.in(lab, 'rhoam-user-sso');
    const { csv, subscription } = await olm.install('rhsso-operator', '11.0.3');
    const message =
      'error updating CRD keycloakusers.keycloak.org: Operation cannot be fulfilled on customresourcedefinitions.apiextensions.k8s.io "keycloakusers.keycloak.org": the object has been modified; please apply your changes to the latest version and try again';
    await olm.plan('install-2xk7d', [csv.metadata.name], {
      phase: 'Failed',
      conditions: [condition('Installed', 'InstallComponentFailed', message, 'False')],
    });
    await olm.plan('install-9fq4m', [csv.metadata.name], { phase: 'Complete' });
    await lab.api.setStatus(subscription, {
      installPlanRef: { kind: 'InstallPlan', namespace: olm.namespace, name: 'install-9fq4m' },
    });
    // The failed plan is never read, since the Subscription names the other.
    return { roots: [], despite: ['"installPlanRef":{"name":"install-9fq4m"'] };
  },
});
