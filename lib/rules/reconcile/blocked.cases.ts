import { fires, quiet } from '@/lib/testing';
import { failing, repeats } from '@/lib/testing/resources';

const CODE = 'reconcile/blocked';
const CALL_FAILED = failing(
  'Internal error occurred: failed calling webhook "validate.widget.example.com": Post "https://widget-webhook.widgets.svc:443/v": EOF',
);

export default [
  fires(
    CODE,
    'by its own broken webhook',
    (f) => {
      f.remove(f.service, f.slice);
      repeats(CALL_FAILED)(f);
    },
    { causedBy: ['webhook/service-missing'] },
  ),
  quiet(CODE, 'by a webhook that has recovered', repeats(CALL_FAILED, { ago: '1h' })),
];
