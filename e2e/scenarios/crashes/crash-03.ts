import { crashLoop, scenario } from '@/e2e/lab';

const LOG = `2025-05-06 09:14:02 INFO  Main:70 - ClusterOperator 0.45.0 is starting
2025-05-06 09:14:04 ERROR PlatformFeaturesAvailability:138 - Detection of Kubernetes version failed.
io.fabric8.kubernetes.client.KubernetesClientException: An error has occurred.
\tat io.fabric8.kubernetes.client.KubernetesClientException.launderThrowable(KubernetesClientException.java:129) ~[kubernetes-client-api-6.13.4.jar:?]
\tat io.strimzi.operator.cluster.PlatformFeaturesAvailability.lambda$getVersionInfoFromKubernetes$4(PlatformFeaturesAvailability.java:136)
Caused by: com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException: Unrecognized field "emulationMajor" (class io.fabric8.kubernetes.client.VersionInfo), not marked as ignorable (9 known properties: "goVersion", "gitTreeState", "platform", "minor", "gitVersion", "gitCommit", "buildDate", "compiler", "major"])
 at [Source: REDACTED; line: 4, column: 22] (through reference chain: io.fabric8.kubernetes.client.VersionInfo["emulationMajor"])
\tat com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException.from(UnrecognizedPropertyException.java:61)
\t... 14 more
2025-05-06 09:14:04 ERROR Main:94 - Unable to start operator for 1 or more namespace
2025-05-06 09:14:04 INFO  ShutdownHook:35 - Shutdown hook started`;

export default scenario({
  title: 'A Java operator cannot start on a newer Kubernetes',
  source: 'https://github.com/strimzi/strimzi-kafka-operator/issues/11386',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'kafka-operator',
      image: 'quay.io/strimzi/operator:0.45.0',
      crd: { group: 'kafka.strimzi.io', kind: 'Kafka' },
    });
    await operator.setState(crashLoop(LOG.split('\n')));
    await operator.lock.freeze();
    return {
      roots: [
        {
          code: 'workload/crash-loop',
          narrowed: true,
          object: operator.ref,
          says: ['Unrecognized field "emulationMajor"'],
          fix: ['STRIMZI_KUBERNETES_VERSION'],
        },
      ],
      repair: () => operator.repair().then(() => operator.lock.resume()),
    };
  },
});
