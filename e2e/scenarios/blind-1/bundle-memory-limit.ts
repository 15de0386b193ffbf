import { klog, oomKilled, refTo, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { atLatest, Olm } from '../olm/_olm';
import { lastRun, plain } from './_kit';

export default scenario({
  title: "The memory limit in an operator's bundle is too low for an OpenShift cluster",
  source: 'https://github.com/IBM/cloud-operators/issues/268',
  async stage(lab) {
    const olm = await Olm.in(lab, 'ibm-operators');
    const resources = { limits: { cpu: '100m', memory: '175Mi' }, requests: { cpu: '100m', memory: '20Mi' } };
    const operator = await lab.operator({
      name: 'ibmcloud-operator-controller-manager',
      namespace: olm.namespace,
      image: 'cloudoperators/ibmcloud-operator:1.1.0',
      crd: { group: 'ibmcloud.ibm.com', kind: 'Binding' },
      container: { resources },
    });
    const message = `installing: waiting for deployment ${operator.name} to become ready: deployment "${operator.name}" not available: Deployment does not have minimum availability.`;
    const csv = await olm.csv('ibmcloud-operator.v1.1.0', operator, {
      phase: 'Installing',
      reason: 'InstallWaiting',
      message,
    });
    const subscription = await olm.subscription('ibmcloud-operator', atLatest(csv.metadata.name));
    await operator.setState(
      oomKilled(
        lastRun(
          klog(
            'I',
            'Throttling request took 1.04s, request: GET:https://172.30.0.1:443/apis/route.openshift.io/v1?timeout=32s',
            'request.go:621',
          ),
          plain('INFO', 'setup\tstarting manager'),
          plain('INFO', 'controller\tStarting EventSource', { controller: 'binding', source: 'kind source: /, Kind=' }),
        ),
      ),
    );
    await operator.lock.freeze(3 * MINUTE);
    return { roots: [{ object: refTo(subscription), alsoAt: [refTo(csv), operator.ref], says: [/OOM|memory/i] }] };
  },
});
