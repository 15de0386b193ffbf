import { expect, test } from 'vitest';
import { withKubeconfig } from './commands';

test('every kubectl of a pipeline gets the file, and quoted text does not', () => {
  const command = `kubectl --context a get x -o name | xargs -r -n1 kubectl --context a patch -p 'it'\\''s kubectl --context b'`;
  expect(withKubeconfig(command, '/my configs/prod')).toBe(
    `kubectl --kubeconfig '/my configs/prod' --context a get x -o name | xargs -r -n1 kubectl --kubeconfig '/my configs/prod' --context a patch -p 'it'\\''s kubectl --context b'`,
  );
});
