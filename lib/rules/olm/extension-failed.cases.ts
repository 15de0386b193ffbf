import { fires, quiet } from '@/lib/testing';
import { extension } from '@/lib/testing/olm';

export default [
  fires(
    'olm/extension-failed',
    'its installer lacks permissions',
    extension(['Installed=False/Failed', 'Progressing=True/Retrying: pre-authorization failed: create deployments']),
    { severity: 'critical', summary: /not allowed/ },
  ),
  fires(
    'olm/extension-failed',
    'blocked, which is Progressing=False',
    extension(['Installed=True/Succeeded', 'Progressing=False/Blocked: unsupported bundle']),
  ),
  quiet(
    'olm/extension-failed',
    'Progressing=True is the resting state',
    extension(['Installed=True/Succeeded', 'Progressing=True/Succeeded']),
  ),
];
