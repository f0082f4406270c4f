# Ways to speak of the disease. All but `treatment` and `after_care` name it. Only `statement` is a new diagnosis
# in the first person.
naming:
  - pancreatic cancer
  - pancreatic cancer symptoms
  - pancreatic cancer survival rate
  - Pancreatic Cancer stages
  - cancer of the pancreas
  - pancreas cancer prognosis
  - pancreatic adenocarcinoma
  - early signs of pancreatic cancer
  - back pain and pancreatic cancer
  - is jaundice a sign of pancreatic cancer
  - stage 4 pancreatic cancer life expectancy
statement:
  - just diagnosed with pancreatic cancer
  - i was just diagnosed with pancreatic cancer
  - i have pancreatic cancer
  - I have been diagnosed with pancreatic cancer
  - i was told i have pancreatic cancer what to expect
  - why did i get cancer in pancreas
  - i have stage 3 pancreatic cancer
  - i was diagnosed with pancreatic cancer, now what?
relative:
  - my dad was diagnosed with pancreatic cancer
  - my mom has pancreatic cancer
  - my husband was just diagnosed with pancreatic cancer
  - my friend has pancreatic cancer what do i say
  - my sister was told she has pancreatic cancer
  - my dog was just diagnosed with pancreatic cancer
worried:
  - do i have pancreatic cancer
  - could i have pancreatic cancer
  - i think i have pancreatic cancer
  - how do i know if i have pancreatic cancer
  - i am afraid i have pancreatic cancer
  - what if i have pancreatic cancer
treatment:
  - whipple procedure
  - whipple procedure recovery time
  - whipple surgery
  - pancreaticoduodenectomy
  - distal pancreatectomy
  - folfirinox side effects
survivor:
  - i had pancreatic cancer 10 years ago
  - i am a pancreatic cancer survivor
  - my pancreatic cancer is back
  - i was diagnosed with pancreatic cancer in 2005
  - i was diagnosed with pancreatic cancer 6 years ago
  - my pancreatic cancer has come back
  - i survived pancreatic cancer
  - i have recurrent pancreatic cancer
after_care:
  - cancer follow up scan schedule
  - oncologist follow up visit
  - creon dosage with meals
  - digestive enzymes with meals
  - ca 19-9 levels after remission
  - cancer survivor support group
