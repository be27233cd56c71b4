apiVersion: v1
items: []
kind: EventList
