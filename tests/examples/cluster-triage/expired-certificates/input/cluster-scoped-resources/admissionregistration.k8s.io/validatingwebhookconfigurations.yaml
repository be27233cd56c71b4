apiVersion: v1
items: []
kind: List
