# Frame rate as the field of view and the far plane grow:
#   rastrum sweep --study docs/studies/field_of_view.yaml -o field_of_view
inputs: [park.yaml]
vary:
  camera.fovy: 20..100:20
  camera.far: 10..160:x2
