apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: authentication}
  status:
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: OAuthServerRouteEndpointAccessibleController_EndpointUnavailable,
      message: 'OAuthServerRouteEndpointAccessibleControllerAvailable: Get "https://oauth-openshift.apps.lab.example.com/healthz":
        dial tcp 192.0.2.10:443: connect: connection refused'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
    relatedObjects:
    - {resource: namespaces, name: openshift-ingress}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: console}
  status:
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: RouteHealth_FailedGet, message: 'RouteHealthAvailable:
        failed to GET route (https://console-openshift-console.apps.lab.example.com): Get "https://console-openshift-console.apps.lab.example.com":
        dial tcp 192.0.2.10:443: connect: connection refused'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: ingress}
  status:
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: IngressUnavailable, message: 'The
        "default" ingress controller reports Available=False: IngressControllerUnavailable: One or more status conditions
        indicate unavailable: DeploymentAvailable=False (DeploymentUnavailable: The deployment has Available status condition
        set to False (reason: MinimumReplicasUnavailable) with message: Deployment does not have minimum availability.)'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
