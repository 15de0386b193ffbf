import { klog, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'The leader may not record the event that says it leads, and leads all the same',
  source: 'https://github.com/kubermatic/kubelb/issues/593',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'kubelb-manager',
      namespace: 'kubelb',
      age: 2 * MINUTE,
      crd: { group: 'kubelb.k8c.io', kind: 'LoadBalancer', versions: ['v1alpha1'] },
    });
    const { name, namespace, lock } = operator;
    const { role } = operator.rbac.election;
    const events = { apiGroups: ['events.k8s.io'], resources: ['events'], verbs: ['create', 'patch'] };
    await lab.api.patch(role, { rules: [role.rules[0], events] });
    await operator.resource('shop');
    const error = `events is forbidden: User "system:serviceaccount:${namespace}:${name}" cannot create resource "events" in API group "" in the namespace "${namespace}"`;
    const event = `&Event{InvolvedObject:ObjectReference{Kind:Lease,Namespace:${namespace},Name:${lock.ref.name},APIVersion:coordination.k8s.io/v1,},Reason:LeaderElection,Message:${lock.leader?.name} became leader,Count:1,Type:Normal,}`;
    const text = `"Server rejected event (will not retry!)" err=${JSON.stringify(error)} event="${event}"`;
    operator.log(klog('E', text, 'event.go:359'), { ago: 2 * MINUTE - 2000 });
    return { roots: [], despite: [/Server rejected event.*events is forbidden/] };
  },
});
