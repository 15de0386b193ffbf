version: 1
operators:
  add: [shop/Deployment/sync]
  hide: [kube-system/cloud-controller]
  group:
    - [shop/Deployment/shop-operator, shop/Deployment/shop-gate]
  rename:
    shop/shop-operator: Shop
products:
  - name: Shop
    group: shop.example.com
    scope: { settings: [--tenants], whenUnset: own }
    pausedBy: [shop.example.com/hold=true]
    logSignatures:
      - { match: "cache miss for", routine: true }
      - { match: "licence expired", advice: Renew the licence. }
silences:
  - code: workload/oom-killed
    object: { kind: Deployment, namespace: shop, name: shop-operator }
    reason: A larger limit ships on Monday.
    until: 2030-01-31T09:00:00Z
