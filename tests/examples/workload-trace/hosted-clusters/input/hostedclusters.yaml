apiVersion: v1
items:
- apiVersion: hypershift.openshift.io/v1beta1
  kind: HostedCluster
  metadata: {name: well, namespace: clusters, creationTimestamp: "2026-01-05T09:00:00Z"}
  status:
    conditions:
    - {type: Available, status: "True", lastTransitionTime: "2026-03-10T11:20:00Z", message: The hosted control plane is available}
- apiVersion: hypershift.openshift.io/v1beta1
  kind: HostedCluster
  metadata: {name: shop, namespace: clusters, creationTimestamp: "2026-01-05T09:00:00Z"}
  status:
    conditions:
    - {type: Available, status: "False", lastTransitionTime: "2026-03-10T11:20:00Z", message: Waiting for Kube APIServer deployment to become available}
    - {type: Degraded, status: "True", lastTransitionTime: "2026-03-10T11:20:00Z", message: kube-apiserver deployment has 1 unavailable replicas}
- apiVersion: hypershift.openshift.io/v1beta1
  kind: HostedCluster
  metadata: {name: test, namespace: clusters, creationTimestamp: "2026-01-05T09:00:00Z"}
  status:
    conditions:
    - {type: Available, status: "True", lastTransitionTime: "2026-03-10T11:20:00Z", message: The hosted control plane is available}
    - {type: ValidReleaseImage, status: "False", lastTransitionTime: "2026-03-10T11:20:00Z", message: the release is newer than this operator supports}
kind: List
metadata: {}
