import { klog, scenario } from '@/e2e/lab';

export default scenario({
  title: 'A storage sidecar cannot list snapshot kinds in a cluster that takes no snapshots',
  source: 'https://github.com/rook/rook/issues/9083',
  async stage(lab) {
    const provisioner = await lab.operator({
      name: 'csi-cephfsplugin-provisioner',
      namespace: 'ceph-csi',
      image: 'k8s.gcr.io/sig-storage/csi-provisioner:v3.0.0',
      crd: { group: 'csi.ceph.io', kind: 'Driver' },
      container: { name: 'csi-provisioner' },
      sidecars: [{ name: 'csi-snapshotter', image: 'k8s.gcr.io/sig-storage/csi-snapshotter:v4.2.0' }],
      lock: { name: 'rook-ceph-cephfs-csi-ceph-com', bareIdentity: true },
    });
    for (const [kind, plural] of [
      ['VolumeSnapshotClass', 'volumesnapshotclasses'],
      ['VolumeSnapshotContent', 'volumesnapshotcontents'],
    ])
      await provisioner.keepLogging(
        klog(
          'E',
          `github.com/kubernetes-csi/external-snapshotter/client/v4/informers/externalversions/factory.go:117: Failed to watch *v1.${kind}: failed to list *v1.${kind}: the server could not find the requested resource (get ${plural}.snapshot.storage.k8s.io)`,
          'reflector.go:138',
        ),
        { container: 'csi-snapshotter' },
      );
    await provisioner.keepLogging(
      klog('I', 'provision "web/uploads" class "rook-cephfs": succeeded', 'controller.go:1456'),
      { age: 0 },
    );
    return { roots: [], despite: ['VolumeSnapshotClass'] };
  },
});
