apiVersion: v1
kind: List
items:
- apiVersion: route.openshift.io/v1
  kind: Route
  metadata: {name: web, namespace: shop, creationTimestamp: '2026-03-10T10:30:00Z'}
  spec:
    to: {name: web}
  status:
    ingress:
    - conditions:
      - {type: Admitted, status: 'True', lastTransitionTime: '2026-03-10T10:30:00Z'}
- apiVersion: route.openshift.io/v1
  kind: Route
  metadata: {name: copy, namespace: shop, creationTimestamp: '2026-03-10T10:30:00Z'}
  spec:
    to: {name: web}
  status:
    ingress:
    - conditions:
      - {type: Admitted, status: 'False', lastTransitionTime: '2026-03-10T10:30:00Z', reason: HostAlreadyClaimed, message: route
          web already exposes shop.apps.lab.example.com and is older}
