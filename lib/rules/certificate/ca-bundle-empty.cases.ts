import { fires, quiet } from '@/lib/testing';
import { editedAgo } from '@/lib/testing/backends';
import { manageCertificate } from '@/lib/testing/certificates';

const CODE = 'certificate/ca-bundle-empty';

function injectFromElsewhere(f) {
  manageCertificate(f);
  f.hook.clientConfig.caBundle = undefined;
  f.webhooks.metadata.annotations['cert-manager.io/inject-ca-from'] = 'other/serving';
}

export default [
  fires(
    CODE,
    'its injector does not run',
    (f) => {
      f.hook.clientConfig.caBundle = undefined;
      f.webhooks.metadata.annotations['service.beta.openshift.io/inject-cabundle'] = 'true';
    },
    { fix: /no such injector runs/ },
  ),
  quiet(CODE, 'it is about to be injected', (f) => {
    f.hook.clientConfig.caBundle = undefined;
    editedAgo(f, f.webhooks, '10s');
  }),
  quiet(CODE, 'a URL, which the system roots may vouch for', (f) =>
    Object.assign(f.hook, { clientConfig: { url: 'https://hooks.example.com' } }),
  ),
  fires(CODE, 'its annotation names a Certificate that does not exist', injectFromElsewhere, {
    fix: /does not exist.*inject-ca-from=widgets\/serving/s,
  }),
  fires(
    CODE,
    'a proxy leaves that Certificate out of lists',
    (f) => {
      injectFromElsewhere(f);
      f.answers.object = { state: 'found', value: {} };
    },
    { fix: /^Get the injector working(?!.*(does not exist|annotate))/s },
  ),
];
