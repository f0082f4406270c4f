name: pancreatic_cancer
disease: pancreatic cancer
symptoms:
  back pain: back pain
  jaundice: jaundice
  itch: itch
risk_factors:
  obesity: obesity
  smoking: smoking
treatments:
  specific: whipple
