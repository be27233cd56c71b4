- name: w0
  addresses: [10.0.1.10]
