import { expect, test } from 'vitest';
import { isReadOnly } from './shell';

test.for([
  ["kubectl --context 'a b' -n x get pods -o json | jq '.items[] | .kind'", true],
  ["kubectl get pod 'x; kubectl delete pod y'", true],
  ['kubectl -n x rollout status deployment/y', true],
  ['kubectl -n x rollout restart deployment/y', false],
  ['kubectl get pod x -o yaml | kubectl replace -f -', false],
  ['kubectl get pod x && helm rollback y', false],
])('`%s` only reads: %s', ([command, expected]) => {
  expect(isReadOnly(command)).toBe(expected);
});
