import { fires, quiet } from '@/lib/testing';
import { csvIs, failPlan } from '@/lib/testing/olm';

const NO_PERMISSIONS = {
  kind: 'ServiceAccount',
  name: 'widget-operator',
  status: 'PresentNotSatisfied',
  message: 'Policy rule not satisfied for service account',
};
const unmet = (...requirementStatus) => ({ phase: 'Pending', reason: 'RequirementsNotMet', requirementStatus });

export default [
  fires(
    'olm/requirement-unmet',
    'a CRD, and not the permissions that follow from it',
    csvIs(unmet(NO_PERMISSIONS, { kind: 'CustomResourceDefinition', name: 'gears.example.com', status: 'NotPresent' })),
    {
      summary: /installed: CustomResourceDefinition gears.example.com does not exist\.$/,
    },
  ),
  fires(
    'olm/requirement-unmet',
    'a native API',
    csvIs(unmet({ group: 'policy', version: 'v1beta1', kind: 'PodSecurityPolicy', status: 'NotPresent' })),
    { summary: /does not serve PodSecurityPolicy \(policy\/v1beta1\)/ },
  ),
  fires(
    'olm/requirement-unmet',
    'beneath the plan that failed to create it',
    csvIs(unmet(NO_PERMISSIONS), (_, olm) => failPlan(olm, 'error creating role', 'widget.v1.0.0')),
    { causedBy: ['olm/plan-failed'] },
  ),
  quiet(
    'olm/requirement-unmet',
    'the first seconds of an install',
    csvIs(unmet(NO_PERMISSIONS), (f, { csv }) => Object.assign(csv.status, { lastTransitionTime: f.ago('5s') })),
  ),

  fires('olm/requirement-unmet', 'what its own bundle lacks is put back by a reinstall', csvIs(unmet(NO_PERMISSIONS)), {
    fix: /webhooks are down.*describe.*delete clusterserviceversions widget.v1.0.0.*replace --force/s,
  }),
];
