import { type Reading, type Readings, readFrom, readingOf } from '@/lib/logs/readings';

/** What the kubelet and the container runtime say of a container that they cannot start. */
const START_ERRORS: Readings = [
  [
    /runAsNonRoot and image has non-numeric user/,
    "runAsNonRoot is set, and the image's user is a name, which the kubelet cannot check",
    "Set runAsUser in its securityContext to that user's number.",
  ],
  [
    /runAsNonRoot and image will run as root|runAsUser breaks non-root policy/,
    'runAsNonRoot is set, and it would run as root',
    'Set runAsUser in its securityContext to a user that the image can run as, or use an image with a non-root USER.',
  ],
  [
    /memory limit too low|container init was OOM-killed/i,
    'its memory limit is too low for the runtime to start it',
    'Raise the limit. Check its unit: m means thousandths of a byte, and Mi is what is meant.',
  ],
  [
    /seccomp|apparmor/i,
    'the node lacks the security profile that it asks for',
    'Put that profile on the node, or use RuntimeDefault.',
  ],
  [
    /assign an IP|no (available )?IP addresses|allocate for range|range is full/i,
    'the network plugin has no address left for it',
    "Free or add addresses in the node's range or subnet.",
  ],
  [
    /network plugin|set ?up network for sandbox|\bcni\b/i,
    'the network plugin fails on its node',
    "Look at the network plugin's pod on that node.",
  ],
  [
    /Multi-Attach error/,
    'its volume is still attached to another node',
    'Stop the pod that holds the volume. With such a volume, a Deployment needs the strategy Recreate.',
  ],
  [
    /references non-existent (secret|config) key/,
    'a volume asks for a key that its Secret or ConfigMap does not have',
    "Add the key, or correct the volume's items.",
  ],
  [
    /hostPath type check failed/,
    'a path that it mounts from the node is not there',
    'Correct the hostPath, or keep the pod to nodes that have it.',
  ],
  [
    /not found in the list of registered CSI drivers/,
    'the CSI driver of its volume does not run on its node',
    "Get that driver's node plugin running there.",
  ],
];

export function readStartError(text: string): Reading | undefined {
  return readFrom(START_ERRORS, text) ?? readingOf(text);
}
