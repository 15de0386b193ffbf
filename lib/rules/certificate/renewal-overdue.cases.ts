import { fires, quiet } from '@/lib/testing';
import { HOST } from '@/lib/testing/backends';
import { installCertificate, manageCertificate, writtenBy } from '@/lib/testing/certificates';
import { DAY } from '@/lib/text/time';

const CODE = 'certificate/renewal-overdue';

const renewalDisabled = (left) => async (f) => {
  await installCertificate(f, { age: 90 * DAY - left, left });
  f.secret.metadata.annotations = { 'cert-manager.io/certificate-name': 'serving' };
  const { spec, status } = manageCertificate(f);
  spec.renewal = { policy: 'Disabled' };
  status.renewalTime = undefined;
};

export default [
  fires(CODE, 'nothing renews it', (f) => installCertificate(f, { age: 360 * DAY, left: 5 * DAY }), {
    severity: 'warning',
    summary: /nothing is known to renew it/,
  }),
  fires(
    CODE,
    'the renewal is stored, and not loaded',
    async (f) => {
      f.leaf = await f.authority.issue({ dns: [HOST], age: 88 * DAY, left: 2 * DAY });
    },
    { object: { kind: 'Deployment' }, fix: /rollout restart/ },
  ),
  quiet(CODE, 'a week-long certificate on its sixth day', (f) =>
    installCertificate(f, { age: 5.8 * DAY, left: 1.2 * DAY }),
  ),
  fires(
    CODE,
    'a Secret that still works is not deleted, since its renewer may be broken',
    async (f) => {
      await installCertificate(f, { age: 700 * DAY, left: DAY / 2 });
      f.secret.data.olmCAKey = f.authority.bundle;
      writtenBy(f, 'olm');
    },
    { fix: /^Find in the log of OLM(?!.*( delete |rollout))/s },
  ),
  quiet(CODE, 'renewal is disabled, and weeks are left', renewalDisabled(20 * DAY)),
  fires(CODE, 'renewal is disabled, and days are left', renewalDisabled(3 * DAY), {
    summary: /renewal.policy: Disabled/,
    causedBy: [],
  }),
];
