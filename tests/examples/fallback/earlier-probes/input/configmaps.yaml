apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-12, namespace: openshift-kube-apiserver}
  data: {reason: required configmap/config has changed, revision: '12'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-12, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-12, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"audit-log-maxsize":["200"],"event-ttl":["1h"]}}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: revision-status-13, namespace: openshift-kube-apiserver}
  data: {reason: 'required configmap/etcd-serving-ca has changed,required secret/etcd-client has changed', revision: '13'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kube-apiserver-pod-13, namespace: openshift-kube-apiserver}
  data: {pod.yaml: '{"spec":{"containers":[{"name":"kube-apiserver","image":"registry.example/kube-apiserver:1"}]}}', forceRedeploymentReason: ''}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-13, namespace: openshift-kube-apiserver}
  data: {config.yaml: '{"apiServerArguments":{"audit-log-maxsize":["200"],"event-ttl":["1h"]}}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: etcd-serving-ca-12, namespace: openshift-kube-apiserver}
  data: {ca-bundle.crt: '-----BEGIN CERTIFICATE-----

      AAAA

      -----END CERTIFICATE-----

      '}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: etcd-serving-ca-13, namespace: openshift-kube-apiserver}
  data: {ca-bundle.crt: '-----BEGIN CERTIFICATE-----

      AAAA

      -----END CERTIFICATE-----

      -----BEGIN CERTIFICATE-----

      BBBB

      -----END CERTIFICATE-----

      '}
