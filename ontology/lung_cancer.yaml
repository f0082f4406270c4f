# Groups that are not defined here come from language/english.yaml; docs/ontology.md explains the notation.
name: lung_cancer
title: lung cancer

disease:
  - {near: [[lung, bronchogenic, bronchial], [cancer, carcinoma, adenocarcinoma, malignancy]], within: anywhere}
  - {near: [lung, [tumor, tumour, neoplasm]], within: 5}
  - <nsclc|sclc|lungcancer|pancoast tumor>

forms:
  breath: [breathe, breathing]
  cough: [coughing, coughed, couph, caugh, coff]
  hoarse: [hoarseness, horseness]
  swallow: [swallowing]
  wheeze: [wheezing, wheezy, weezing]

misspelt: [asbestos, bronchitis, emphysema, hemoptysis, pneumonia, tuberculosis]

symptoms:
  cough:
    - {match: cough, unless: [kennel cough, cough up <the|> <money|cash>, soul coughing]}
  coughing up blood:
    - <hemoptysis|haemoptysis>
    - {near: [[cough, phlegm, sputum, spit, spitting], [blood, bloody, rust color]],
       between: [<link>, up, streak, streaked, speck, when, i], within: 4}
  shortness of breath:
    - <breathless|breathlessness> <when|on|after|at|all|and|walking|cause>
    - <dyspnea|dyspnoea|breathlessness>
    - <short|shortness|out> of breath
    - <cannot> <catch my|take a deep|get my|> breath
    - breath <difficulty|problem|trouble>
    - <easily|get|getting|feel> <winded|breathless>
  chest pain:
    - {near: [[chest, lung, rib], [<pain>, tight, tightness]], between: [<link>, <side>], within: 5}
  wheezing: [wheeze, stridor]
  hoarseness:
    - hoarse
    - {near: [voice, [raspy, croaky, lose, loss]], between: <link>}
  chest infection: [<chest|lung> infection, bronchitis, pneumonia, pleurisy]
  fatigue:
    - match: [fatigue, exhaustion, lethargic, no energy, <always|so|very|feel|constantly> <tired|exhausted>,
        <tired|exhausted> all the time]
      unless: [<metal|anti|compassion|army|battle|decision> fatigue, fatigue <mat|mats|crack|test>, tired of]
  sudden weight loss:
    - {match: <weight_lost>, unless: <slimming>}
  loss of appetite:
    - {match: <appetite_lost>, unless: <other_appetite>}
  shoulder pain:
    - {near: [shoulder, <pain>], between: [<link>, <side>, blade], within: 5}
  finger clubbing:
    - {near: [[finger, nail, fingernail, fingertip], [clubbing, clubbed]], between: <link>}
  trouble swallowing:
    - dysphagia
    - match: [<cannot> swallow, <pain> <when|to|on> <i|> swallow]
      unless: <truth|pill to|pride>
  swollen face or neck:
    - {near: [[face, facial, neck], [swollen, puffy]], between: [<link>, <side>]}

risk_factors:
  smoking:
    - {match: <tobacco>, unless: <other_smoke>}
  second-hand smoke: [<secondhand|second hand|passive> <smoke|smoking>]
  radon: [radon]
  asbestos: [asbestos, asbestosis]
  copd: [copd, emphysema, chronic obstructive <pulmonary|lung>]
  pulmonary fibrosis: [<pulmonary|lung> fibrosis, silicosis]
  tuberculosis: [tuberculosis]

treatments:
  specific:
    - <pneumonectomy|osimertinib|tagrisso|alectinib|alecensa|crizotinib|xalkori|gefitinib|iressa>
    - {near: [[lung, vats], [lobectomy, wedge resection, segmentectomy]]}
  general:
    - <cisplatin|carboplatin|pemetrexed|alimta|pembrolizumab|keytruda|nivolumab|opdivo|erlotinib|tarceva>
    - <chemo|chemotherapy|radiotherapy|radiation therapy|radiation treatment|sbrt|lobectomy>
