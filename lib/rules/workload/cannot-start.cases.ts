import { fires, quiet } from '@/lib/testing';
import { waiting } from '@/lib/testing/pods';

export default [
  fires(
    'workload/cannot-start',
    'a root image under runAsNonRoot',
    waiting('CreateContainerConfigError', 'container has runAsNonRoot and image will run as root'),
    { summary: /runAsNonRoot/, fix: /Set runAsUser/ },
  ),
  ...[
    ['container has runAsNonRoot and image has non-numeric user (nobody)', /that user's number/],
    ['container init was OOM-killed (memory limit too low?)', /Raise the limit/],
    ['cannot load seccomp profile "audit.json"', /RuntimeDefault/],
    ['plugin type="aws-cni" failed (add): failed to assign an IP address to container', /add addresses/],
    ['failed to setup network for sandbox "9f": plugin type="calico" failed', /network plugin's pod/],
    ['Multi-Attach error for volume "pvc-1"', /Recreate/],
    ['references non-existent secret key: ca.crt', /Add the key/],
    ['hostPath type check failed: /run/x.sock is not a socket file', /Correct the hostPath/],
    ['driver name csi.example.com not found in the list of registered CSI drivers', /node plugin/],
    ['exec: "/manager": executable file not found in $PATH', /Correct the command/],
  ].map(([message, fix]) => fires('workload/cannot-start', message, waiting('CreateContainerError', message), { fix })),
  quiet('workload/cannot-start', 'a mount that failed once, before it ran', (f) =>
    f.warn(f.pod, 'FailedMount', 'timed out'),
  ),
];
