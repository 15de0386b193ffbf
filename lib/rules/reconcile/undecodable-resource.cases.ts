import { fires, quiet } from '@/lib/testing';
import { repeats } from '@/lib/testing/resources';

const CODE = 'reconcile/undecodable-resource';
const FIRST = { namespace: 'widgets', name: 'first', path: 'spec.size' };

const failsToList = (why, matches) => (f) => {
  repeats(JSON.stringify({ level: 'error', msg: `Failed to watch *v1.Widget: failed to list *v1.Widget: ${why}` }))(f);
  f.answers.field = ({ field, found }) => (field.toLowerCase() === 'size' && found === 'number' ? matches : []);
};
const JSON_ERROR = 'json: cannot unmarshal number into Go struct field WidgetSpec.items.spec.size of type string';

export default [
  fires(CODE, "in encoding/json's words", failsToList(JSON_ERROR, [FIRST]), {
    severity: 'critical',
    confidence: 'confirmed',
    object: { kind: 'Widget', name: 'first' },
    summary: /JSON number at spec\.size, .* as string/,
  }),
  fires(
    CODE,
    "in jsoniter's words",
    failsToList('v1.WidgetSpec.Size: ReadString: expects " or n, but found 1, error found in', [FIRST]),
    {
      fix: /edit widgets\.widget\.example\.com\/first/,
    },
  ),
  quiet(CODE, 'no resource has such a field', failsToList(JSON_ERROR, []), ['reconcile/persistent-error']),
];
