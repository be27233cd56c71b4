apiVersion: machine.openshift.io/v1beta1
items: []
kind: MachineList
